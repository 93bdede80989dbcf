// The patients whose samples differ in cancer type, by what each sample's columns say.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies AND size(p.samples) > 1
MATCH (p)-[:HAS_SAMPLE]->(sample)
WHERE any(name IN $columns WHERE p[name] IS NULL AND sample[name] IS NOT NULL)
RETURN s.id AS study, [name IN $columns | toStringOrNull(sample[name])] AS stated,
       collect(DISTINCT p.id) AS patients
