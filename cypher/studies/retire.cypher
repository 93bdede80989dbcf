// Takes a study out of sight in one step. Its nodes are deleted afterwards, in batches.
MATCH (s:Study:Evotrail {id: $study}), (g:EvotrailGraph)
SET g.purging = true
WITH s
// Past this many parts the heap could run out, and the purge retires the rest.
CALL (s) {
  MATCH (s)-[:HAS_PATIENT]->()-[:HAS_SAMPLE|HAS_CLONE|HAS_TREE|HAS_SEGMENT]->{1,2}(part)
  WITH part LIMIT 200000
  REMOVE part:Sample:Clone:Tree:Segment:EvotrailPart SET part:EvotrailRetired
}
CALL (s) {
  MATCH (s)-[:HAS_PATIENT|HAS_PANEL|HAS_ASSAY]->(part)
  REMOVE part:Patient:Panel:Assay:EvotrailPart SET part:EvotrailRetired
}
REMOVE s:Study:Evotrail SET s:EvotrailRetired
