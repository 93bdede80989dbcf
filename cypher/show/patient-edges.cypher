// Each patient's edges, and whether its own tree or only the cohort orders them.
MATCH (:Run:Evotrail {name: $run})-[:HAS_FIT]->(f)
UNWIND range(0, size(f.edge_to) - 1) AS i
RETURN f.study AS study, f.patient AS patient, f.edge_from[i] AS from, f.edge_to[i] AS to,
       f.edge_evidence[i] AS evidence
ORDER BY study, patient, from, to
