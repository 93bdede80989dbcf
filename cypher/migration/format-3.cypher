// ASCETIC reads biopsies otherwise than it did, and its edges' p is now of the test of direction.
MATCH (r:Run:Evotrail {method: 'ascetic'})
SET r.stale = true
FOREACH (whole IN [(whole)-[:HAS_PART]->(r) | whole] | SET whole.stale = true)
WITH r WHERE r.poset = 'published'
MATCH (r)-[:RANKS]->()-[e:PRECEDES|MAY_PRECEDE {run: r.name}]->()
SET e.evidence = 'counts'
