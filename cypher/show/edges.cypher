// In how many patients does one driver come directly before another? Findings come first.
MATCH (a:Evotrail)-[e:PRECEDES {run: $run}]->(b:Evotrail)
RETURN CASE WHEN a:Germline THEN '' ELSE a.name END AS from, b.name AS to, e.patients AS patients,
       e.observed AS observed, e.transferred AS transferred, e.stability AS stability,
       e.expected AS expected, e.fdr AS fdr, e.supported AS supported
ORDER BY supported DESC, patients DESC, from, to
