// The network's edges, with the patients for and against each.
MATCH (a:Evotrail)-[e:PRECEDES {run: $run}]->(b:Evotrail)
RETURN a.name AS from, b.name AS to, e.patients AS patients, e.reverse AS reverse, e.tied AS tied,
       e.carrying AS carrying, e.confidence AS confidence, e.evidence AS evidence
ORDER BY confidence DESC, patients DESC, from, to
