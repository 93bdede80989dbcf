// The patients of each study, by what some clinical columns say of them.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies
RETURN s.id AS study, [name IN $columns | toStringOrNull(p[name])] AS values,
       collect(p.id) AS patients
