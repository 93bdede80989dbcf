// How do a run's groups divide by a clinical column?
MATCH (:Run {name: $run})-[:HAS_FIT]->(f:Fit)-[:OF]->(p:Patient)
WHERE f.group IS NOT NULL
RETURN f.group AS group, p[$column] AS value, count(p) AS patients
ORDER BY group, value
