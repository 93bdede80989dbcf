// For one clinical column: how many of each study's patients lack it, how many have a number,
// and which other values are there? A patient who lacks it has those of its samples.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies
WITH s, p[$column] AS value, p
WITH s, CASE WHEN value IS NOT NULL THEN [value] ELSE
       [(p)-[:HAS_SAMPLE]->(sample) WHERE sample[$column] IS NOT NULL | sample[$column]]
     END AS values, count(*) AS patients
UNWIND CASE values WHEN [] THEN [null] ELSE values END AS value
WITH s, value, patients, value IS :: INTEGER NOT NULL | FLOAT NOT NULL AS is_number
WITH s, sum(CASE WHEN value IS NULL THEN patients END) AS lacking,
     sum(CASE WHEN is_number THEN patients END) AS numbers,
     collect(DISTINCT CASE WHEN NOT is_number THEN toLower(toStringOrNull(value)) END) AS texts
RETURN s.id AS study, lacking, numbers, texts ORDER BY study
