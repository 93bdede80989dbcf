// Of the patients in format 4, only those with a call of KMT2C can change.
CALL () {
  MATCH (g:EvotrailGraph {format: 4})
  MATCH (:Alteration:Evotrail {name: 'KMT2C'})<-[:CARRIES|CARRIES_PASSENGER|HAS_UNPLACED]-()
        <-[:HAS_CLONE]-{0,1}(p:Patient)<-[:HAS_PATIENT]-(:Study:Evotrail)
  WHERE p._format IS NULL
  SET p._format = g.format
}
// More cancer types are known, and --where sees samples' values, so a selection may have changed.
MATCH (r:Run:Evotrail)
FOREACH (model IN [(r)-[:HAS_RISK_MODEL]->(model) WHERE model.adjusted_for IS NOT NULL | model] |
  SET model.adjusted_for = [name IN model.adjusted_for |
    CASE name WHEN 'cancer_type' THEN 'clinical_cancer_type' ELSE name END])
WITH r WHERE r.parameters CONTAINS '"selected_by"'
SET r.stale = true
