// Takes out of sight what a write by hand has cut off from its study or its patient.
MATCH (g:EvotrailGraph)
SET g.purging = true
WITH g
CALL () {
  MATCH (stray:Patient {study: $study})
  WHERE stray.trees_proven IS NOT NULL AND NOT EXISTS { (stray)<-[:HAS_PATIENT]-(:Study) }
  REMOVE stray:Patient SET stray:EvotrailRetired
}
CALL () {
  MATCH (stray:Panel {study: $study})
  WHERE EXISTS { (stray)-[:COVERS]->(:Evotrail) } AND NOT EXISTS { (stray)<-[:HAS_PANEL]-(:Study) }
  REMOVE stray:Panel SET stray:EvotrailRetired
}
CALL () {
  MATCH (stray:EvotrailPart) WHERE NOT stray:Segment
    AND NOT EXISTS { (stray)<-[:HAS_SAMPLE|HAS_CLONE|HAS_TREE|HAS_ASSAY]-(:Patient|Study|EvotrailRetired) }
  REMOVE stray:Sample:Clone:Tree:Assay:EvotrailPart SET stray:EvotrailRetired
}
CALL () {
  MATCH (stray:EvotrailPart:Segment) WHERE NOT EXISTS { (stray)<-[:HAS_SEGMENT]-(:Sample) }
  REMOVE stray:Segment:EvotrailPart SET stray:EvotrailRetired
}
