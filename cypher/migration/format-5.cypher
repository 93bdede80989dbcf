// More cancer types are known, and --where sees samples' values, so a selection may have changed.
MATCH (r:Run:Evotrail)
FOREACH (model IN [(r)-[:HAS_RISK_MODEL]->(model) WHERE model.adjusted_for IS NOT NULL | model] |
  SET model.adjusted_for = [name IN model.adjusted_for |
    CASE name WHEN 'cancer_type' THEN 'clinical_cancer_type' ELSE name END])
WITH r WHERE r.parameters CONTAINS '"selected_by"'
SET r.stale = true
