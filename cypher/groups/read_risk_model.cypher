// A run's risk model.
MATCH (:Run:Evotrail {name: $run})-[:HAS_RISK_MODEL]->(m)
RETURN properties(m) AS model
