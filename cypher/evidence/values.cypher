// For one clinical column: how many of each study's patients lack it, how many have a number,
// and which other values are there?
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies
WITH s, p[$column] AS value
WITH s, value, value IS :: INTEGER NOT NULL | FLOAT NOT NULL AS is_number
WITH s, count(*) - count(value) AS lacking, count(CASE WHEN is_number THEN 1 END) AS numbers,
     collect(DISTINCT CASE WHEN NOT is_number THEN toLower(toStringOrNull(value)) END) AS texts
RETURN s.id AS study, lacking, numbers, texts ORDER BY study
