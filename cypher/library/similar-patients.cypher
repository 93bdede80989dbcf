// Who else shares the most orders with a patient?
// $limit is 20 by default.
MATCH (p:Patient {study: $study, id: $patient})-[:HAS_ORDER]->(o)<-[:HAS_ORDER]-(q:Patient)
WHERE NOT q.hypermutated AND NOT EXISTS { (p)-[:SAME_PERSON_AS]-(q) }
RETURN q.study AS study, q.id AS patient, count(o) AS shared_orders
ORDER BY shared_orders DESC, study, patient
LIMIT $limit
