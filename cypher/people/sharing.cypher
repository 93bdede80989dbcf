// Which other studies have a patient with one of this study's ids?
MATCH (:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(member:Patient)
MATCH (p:Patient {id: member.id})
USING INDEX SEEK p:Patient(id)
WITH DISTINCT p.study AS other
MATCH (s:Study:Evotrail {id: other}) WHERE other <> $study
RETURN collect(other) AS studies
