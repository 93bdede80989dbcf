// Ends a purge: deletes the shared nodes that nothing refers to any more.
CALL () {
  MATCH (a:Alteration:Evotrail)
  WHERE COUNT { (a)--() } = COUNT { (a)-[:OF_GENE]->() }
  DETACH DELETE a
}
CALL () {
  MATCH (n:Evotrail&(Gene|Order|Germline))
  WHERE NOT EXISTS { (n)--() }
  DELETE n
}
MATCH (g:EvotrailGraph)
SET g.purging = false
