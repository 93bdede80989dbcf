// How many of each study's patients have each set of panels?
MATCH (s:Study:Evotrail)-[:HAS_ASSAY]->(assay)
WHERE s.id IN $studies
RETURN collect([s.id, assay.panels, assay.patients]) AS assays
