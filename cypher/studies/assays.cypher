// Counts a study's patients by their set of panels, so that a denominator needs no scan.
MATCH (s:Study:Evotrail {id: $study})
UNWIND $assays AS row
MERGE (s)-[:HAS_ASSAY]->(assay:Assay {panels: row[0]})
SET assay:EvotrailPart, assay.patients = coalesce(assay.patients, 0) + row[1]
