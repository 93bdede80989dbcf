// Replaces a run's risk model, its signatures and its patients' groups.
MATCH (r:Run:Evotrail {name: $run})
CALL (r) {
  MATCH (r)-[:HAS_RISK_MODEL]->()-[:HAS_SIGNATURE]->{0,1}(old)
  DETACH DELETE old
}
CALL (r) {
  MATCH (r)-[:HAS_FIT]->(f)
  REMOVE f.group, f.risk
  WITH f WHERE f.reason = $guest
  DETACH DELETE f
}
CREATE (r)-[:HAS_RISK_MODEL]->(m:RiskModel)
SET m = $model
FOREACH (signature IN $signatures | CREATE (m)-[:HAS_SIGNATURE]->(s:Signature) SET s = signature)
