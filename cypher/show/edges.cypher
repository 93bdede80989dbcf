// In how many patients does one driver come directly before another?
MATCH (a:Evotrail)-[e:PRECEDES {run: $run}]->(b:Evotrail)
RETURN CASE WHEN a:Germline THEN '' ELSE a.name END AS from, b.name AS to, e.patients AS patients,
       e.observed AS observed, e.transferred AS transferred, e.stability AS stability
ORDER BY patients DESC, from, to
