// Marks these runs, whose patients were chosen by clinical values that are changing.
MATCH (run:Run:Evotrail) WHERE run.name IN $runs
SET run.stale = true
FOREACH (model IN [(run)-[:HAS_RISK_MODEL]->(m) | m] | SET model.stale = true)
