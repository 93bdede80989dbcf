// Which of a study's patients are in another study too?
MATCH (:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(p:Patient)-[e:SAME_PERSON_AS]-(q:Patient)
RETURN p.id AS patient, p.study AS study, q.study AS other, e.evidence AS evidence,
       CASE startNode(e) WHEN p THEN q.study ELSE p.study END AS counted_in
ORDER BY other, patient
