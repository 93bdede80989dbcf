// The names of the properties that these studies' patients have.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies
UNWIND keys(p) AS name
RETURN collect(DISTINCT name) AS names
