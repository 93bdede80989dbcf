// Takes a run out of sight in one step. Its nodes are deleted afterwards, in batches.
MATCH (r:Run:Evotrail {name: $run}), (g:EvotrailGraph)
SET g.purging = true
WITH r
CALL () {
  MATCH (:Evotrail)-[e:PRECEDES {run: $run}]->(:Evotrail)
  DELETE e
}
CALL (r) {
  MATCH (r)-[:HAS_FIT]->(part)
  REMOVE part:Fit SET part:EvotrailRetired
}
REMOVE r:Run:Evotrail SET r:EvotrailRetired
