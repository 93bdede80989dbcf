// Marks the risk models that learned from a study whose patients, survival or covariates are changing.
MATCH (run:Run:Evotrail)-[:HAS_RISK_MODEL]->(m)
WHERE $study IN m.studies
  AND ($columns IS NULL OR any(column IN $columns WHERE column IN
       [m.endpoint + '_months', m.endpoint + '_event'] + coalesce(m.adjusted_for, []) + $type_columns))
SET m.stale = true
RETURN collect(run.name) AS runs
