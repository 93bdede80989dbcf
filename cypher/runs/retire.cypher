// Takes a run out of sight in one step. Its nodes are deleted afterwards, in batches.
MATCH (r:Run:Evotrail {name: $run}), (g:EvotrailGraph)
SET g.purging = true
WITH r
CALL () {
  MATCH (:Evotrail)-[e:PRECEDES {run: $run}]->(:Evotrail)
  DELETE e
}
CALL (r) {
  MATCH (r)-[:RANKS]->()-[e:MAY_PRECEDE {run: $run}]->()
  DELETE e
}
CALL (r) {
  MATCH (r)-[:HAS_FIT|HAS_RISK_MODEL|HAS_SIGNATURE|HAS_GROUP]->{1,2}(part)
  REMOVE part:Fit:RiskModel:Signature:Group SET part:EvotrailRetired
}
REMOVE r:Run:Evotrail SET r:EvotrailRetired
