// A study's patients, by what their clinical columns say of their cancer type.
MATCH (s:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(p:Patient)
RETURN s.cancer_type AS of_study, [name IN $columns | toStringOrNull(p[name])] AS stated,
       p.cancer_type AS stored, collect(elementId(p)) AS nodes
