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
UNWIND $poset AS arc
MATCH (a:Alteration:Evotrail {name: arc.earlier}), (b:Alteration:Evotrail {name: arc.later})
USING INDEX SEEK a:Alteration(name) USING INDEX SEEK b:Alteration(name)
CREATE (a)-[possible:MAY_PRECEDE {run: $run}]->(b)
SET possible += arc {.patients, .reverse, .tied, .carrying, .p, .confidence}
FOREACH (_ IN CASE WHEN arc.in_network THEN [1] END |
  CREATE (a)-[e:PRECEDES]->(b) SET e = properties(possible))
