CALL () {
  MATCH (:Study:Evotrail)-[:HAS_ASSAY]->(assay)
  SET assay:EvotrailPart
}
// REVOLVER had only the published method, and signatures allowed for neither burden nor type.
MATCH (r:Run:Evotrail)
FOREACH (model IN [(r)-[:HAS_RISK_MODEL]->(model) | model] | SET model.stale = true)
WITH r WHERE r.method IN ['revolver', 'revolver-by']
SET r.parameters = '{"published": true, ' + substring(r.parameters, 1),
    r.permutations = CASE r.method WHEN 'revolver' THEN 0 END
