// Marks the risk models that learned from a study whose patients or survival are changing.
MATCH (run:Run:Evotrail)-[:HAS_RISK_MODEL]->(m)
WHERE $study IN m.studies
  AND ($columns IS NULL OR any(suffix IN ['_months', '_event'] WHERE m.endpoint + suffix IN $columns))
SET m.stale = true
RETURN collect(run.name) AS runs
