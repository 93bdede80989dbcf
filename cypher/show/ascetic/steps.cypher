// Each step's coefficient, and its prevalence in each risk group.
MATCH (:Run:Evotrail {name: $run})-[:HAS_RISK_MODEL]->(m)-[:HAS_SIGNATURE]->(s)
UNWIND range(0, size(m.step_to) - 1) AS i
RETURN s.group AS group, m.step_from[i] AS from, m.step_to[i] AS to,
       m.coefficients[i] AS coefficient, s.prevalences[i] AS prevalence
ORDER BY coefficient DESC, from, to, group
