// A study's patients, with their drivers and what orders them.
MATCH (:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(p:Patient)
RETURN p.id AS patient, p.source AS source, p.sequenced AS sequenced,
       [(p)-[:ASSAYED_WITH]->(panel) | panel.name] AS panels,
       [(p)-[h:HAS_ALTERATION]->(a) | [a.name, h.clonal]] AS drivers
ORDER BY patient
