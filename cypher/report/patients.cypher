// The patients of some studies, with their drivers, what orders them, and some clinical values.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies AND ($members IS NULL OR $members[s.id][p.id])
RETURN p.study AS study, p.id AS patient, p.source AS source, p.sequenced AS sequenced,
       [(p)-[:ASSAYED_WITH]->(panel) | panel.name] AS panels,
       [(p)-[h:HAS_ALTERATION]->(a) | [a.name, h.clonal]] AS drivers,
       [name IN $columns | p[name]] AS values
ORDER BY study, patient
