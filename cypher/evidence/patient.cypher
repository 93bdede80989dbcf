// A patient by its id, with the other studies that hold the same person.
MATCH (p:Patient {id: $patient})<-[:HAS_PATIENT]-(s:Study:Evotrail)
RETURN s.id AS study, p.cancer_type AS cancer_type, p.id AS patient,
       [(p)-[:HAS_ALTERATION]->(a) | a.name] AS drivers,
       [(p)-[:SAME_PERSON_AS]-(q:Patient) | q.study] AS also_in
ORDER BY study
