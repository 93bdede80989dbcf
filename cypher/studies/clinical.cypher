// Sets clinical values, by patient and sample id. A null removes one.
MATCH (:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(p:Patient)
WITH p, $changes[p.id] AS change WHERE change IS NOT NULL
SET p += change.patient
WITH p, change
MATCH (p)-[:HAS_SAMPLE]->(s)
SET s += coalesce(change.samples[s.id], {})
