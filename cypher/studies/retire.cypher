// Takes a study out of sight in one step. Its nodes are deleted afterwards, in batches.
MATCH (s:Study:Evotrail {id: $study}), (g:EvotrailGraph)
SET g.purging = true
WITH s
CALL (s) {
  MATCH (s)-[:HAS_PATIENT|HAS_PANEL|HAS_ASSAY]->(part)
  REMOVE part:Patient:Panel:Assay:EvotrailPart SET part:EvotrailRetired
}
REMOVE s:Study:Evotrail SET s:EvotrailRetired
