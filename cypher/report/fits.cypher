// A REVOLVER run's fitted patients, in the order that its dendrogram numbers them.
MATCH (:Run:Evotrail {name: $run})-[:HAS_FIT]->(f) WHERE f.rank IS NOT NULL
RETURN f.study AS study, f.patient AS patient, f.group AS group, f.rank AS rank,
       f.drivers AS drivers, f.truncal AS truncal
ORDER BY study, patient
