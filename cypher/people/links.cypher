// The links of every person who has one of these ids.
UNWIND $patients AS id
MATCH (p:Patient {id: id})-[e:SAME_PERSON_AS]->(q:Patient)
USING INDEX SEEK p:Patient(id)
WHERE EXISTS { (p)<-[:HAS_PATIENT]-(:Evotrail) }
RETURN p.id AS patient, p.study AS study, q.study AS other, e.evidence AS evidence
