// Which tree was selected for each patient, and who was not fitted?
MATCH (:Run:Evotrail {name: $run})-[:HAS_FIT]->(f)
RETURN f.study AS study, f.patient AS patient, f.reason IS NULL AS fitted, f.rank AS rank,
       f.reason AS reason
ORDER BY study, patient
