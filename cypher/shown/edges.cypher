// A run's edges.
MATCH (a)-[e:PRECEDES {run: $run}]->(b:Alteration)
RETURN CASE WHEN a:Germline THEN 'GL' ELSE a.name END AS from, b.name AS to, e.patients AS patients,
       e.observed AS observed, e.supported AS supported, e.confidence AS confidence
ORDER BY patients DESC, from, to
