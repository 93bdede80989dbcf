// Each patient's group. 0 is unassigned.
MATCH (:Run:Evotrail {name: $run})-[:HAS_FIT]->(f)
WHERE f.group IS NOT NULL
RETURN f.study AS study, f.patient AS patient, f.group AS group, f.risk AS risk
ORDER BY study, patient
