// Which candidate trees does a patient have?
MATCH (p:Patient {study: $study, id: $patient})-[:HAS_TREE]->(t)
RETURN t.rank AS rank, t.weight AS weight, COLLECT {
  MATCH (p)-[:HAS_CLONE]->(a)-[e:CANDIDATE_PARENT_OF WHERE t.rank IN e.trees]->(b)
  RETURN a.id + ' > ' + b.id AS edge ORDER BY edge
} AS edges
ORDER BY rank
