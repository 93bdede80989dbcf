// Marks the runs and risk models that pooled two studies whose shared people have changed.
UNWIND $pairs AS pair
MATCH (:Run:Evotrail)-[:HAS_RISK_MODEL]->{0,1}(result)
WHERE all(study IN pair WHERE study IN result.studies)
SET result.stale = true
FOREACH (part IN [(result)-[:HAS_PART]->(part) | part] | SET part.stale = true)
