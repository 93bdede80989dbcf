// The names of the properties that these studies' patients have, and with $of_samples their samples.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies
UNWIND [p] + CASE WHEN $of_samples THEN [(p)-[:HAS_SAMPLE]->(sample) | sample] ELSE [] END AS n
WITH DISTINCT keys(n) AS names
UNWIND names AS name
RETURN collect(DISTINCT name) AS names
