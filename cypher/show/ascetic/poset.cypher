// The pairs that the network could choose from.
MATCH (:Run:Evotrail {name: $run})-[:RANKS]->(a)-[e:MAY_PRECEDE {run: $run}]->(b)
RETURN a.name AS from, b.name AS to, e.patients AS patients, e.reverse AS reverse, e.tied AS tied,
       e.carrying AS carrying, e.p AS p, e.confidence AS confidence, e.evidence AS evidence,
       EXISTS { (a)-[:PRECEDES {run: $run}]->(b) } AS in_network
ORDER BY patients DESC, from, to
