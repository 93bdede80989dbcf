// What a load derived for each of a study's patients.
MATCH (:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(p:Patient {study: $study})
RETURN p.id AS patient, p.hash AS hash, p.placed AS placed, p.relations AS relations,
       [(p)-[:HAS_ALTERATION]->(a) | a.name] AS drivers,
       [(p)-[:HAS_ORDER]->(o) | [o.before, o.after]] AS orders
