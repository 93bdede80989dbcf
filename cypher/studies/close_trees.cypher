// Joins each clone with a driver to every such ancestor, in any candidate tree.
// Candidate edges together may form cycles, so each tree is walked by itself.
UNWIND $patients AS id
MATCH (p) WHERE elementId(p) = id
CALL (p) {
  WITH [(p)-[:HAS_CLONE]->(c) WHERE EXISTS { (c)-[:CARRIES]->() } | c] AS holders
  WHERE size(holders) > 1
  MATCH (p)-[:HAS_TREE]->(t)
  WITH holders, t.rank AS rank, t.weight AS weight ORDER BY rank
  UNWIND holders AS clone
  MATCH (clone)<-[e:CANDIDATE_PARENT_OF WHERE rank IN e.trees]-+(ancestor)
  WHERE ancestor IN holders
  WITH ancestor, clone, collect(rank) AS trees, round(sum(weight), 12) AS support
  CREATE (ancestor)-[:CANDIDATE_ANCESTOR_OF {trees: trees, support: support}]->(clone)
  RETURN collect([ancestor.id, clone.id, trees]) AS ancestry
}
RETURN collect([id, ancestry]) AS closures
