// Each rewritten patient takes over the old node's fits and links. The old node is retired.
MATCH (g:EvotrailGraph)
SET g.purging = true
WITH g
UNWIND $patients AS nodes
MATCH (old) WHERE elementId(old) = nodes[0]
MATCH (new) WHERE elementId(new) = nodes[1]
SET new.duplicate = old.duplicate
WITH old, new
CALL (old, new) {
  MATCH (fit)-[:OF]->(old)
  CREATE (fit)-[:OF]->(new)
  WITH fit
  MATCH (fit)-[:SELECTED]->(selected), (new)-[:HAS_TREE]->(tree {rank: selected.rank})
  CREATE (fit)-[:SELECTED]->(tree)
}
CALL (old, new) {
  MATCH (old)-[link:SAME_PERSON_AS]-(other)
  WITH link, CASE startNode(link) WHEN old THEN [new, other] ELSE [other, new] END AS ends
  WITH link, ends[0] AS yielding, ends[1] AS counting
  CREATE (yielding)-[:SAME_PERSON_AS {evidence: link.evidence}]->(counting)
  DELETE link
}
REMOVE old:Patient SET old:EvotrailRetired
