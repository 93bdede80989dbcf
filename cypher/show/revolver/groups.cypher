// Each patient's subgroup. 0 is unassigned.
MATCH (:Run:Evotrail {name: $run})-[:HAS_FIT]->(f)
RETURN f.study AS study, f.patient AS patient, f.group AS group
ORDER BY study, patient
