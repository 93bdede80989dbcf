// What the distance and the stability of each pair of fitted patients follow from.
MATCH (:Run:Evotrail {name: $run})-[:HAS_FIT]->(f) WHERE f.profile IS NOT NULL
RETURN f.study AS study, f.patient AS patient, f.profile AS profile,
       coalesce(f.resampled_groups, []) AS resampled_groups
ORDER BY study, patient
