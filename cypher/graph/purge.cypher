// Deletes one batch of retired nodes. Their parts are retired in turn.
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id
CALL (n) {
  MATCH (n)-[:HAS_SAMPLE|HAS_CLONE|HAS_TREE|HAS_SEGMENT]->(part)
  REMOVE part:Sample:Clone:Tree:Segment:EvotrailPart SET part:EvotrailRetired
}
DETACH DELETE n
