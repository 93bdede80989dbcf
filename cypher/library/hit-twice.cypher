// Who has a driver in several clones, as in parallel evolution?
MATCH (:Alteration {name: $alteration})<-[:CARRIES]-(c:Clone)<-[:HAS_CLONE]-(p:Patient)
WITH p, count(DISTINCT c) AS clones
WHERE clones > 1
RETURN p.study AS study, p.id AS patient, clones
ORDER BY study, patient
