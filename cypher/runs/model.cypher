// Stores an ASCETIC run's ranking, poset and network.
MATCH (r:Run:Evotrail {name: $run})
CALL (r) {
  UNWIND $ranking AS row
  MATCH (a:Alteration:Evotrail {name: row.alteration})
  USING INDEX SEEK a:Alteration(name)
  CREATE (r)-[:RANKS {
    rank: row.rank, patients: row.patients, assayed: row.assayed, proven: row.proven
  }]->(a)
}
UNWIND $poset AS edge
MATCH (a:Alteration:Evotrail {name: edge.earlier}), (b:Alteration:Evotrail {name: edge.later})
USING INDEX SEEK a:Alteration(name) USING INDEX SEEK b:Alteration(name)
CREATE (a)-[possible:MAY_PRECEDE {run: $run}]->(b)
SET possible += edge {.patients, .reverse, .tied, .carrying, .p, .evidence, .confidence}
FOREACH (_ IN CASE WHEN edge.in_network THEN [1] END |
  CREATE (a)-[e:PRECEDES]->(b) SET e = properties(possible))
