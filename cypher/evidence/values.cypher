// How many of each study's patients lack a clinical column, and which values do the others have?
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies
WITH s, count(*) - count(p[$column]) AS lacking,
     collect(DISTINCT CASE WHEN $listed THEN toLower(toStringOrNull(p[$column])) END) AS values
RETURN s.id AS study, lacking, values ORDER BY study
