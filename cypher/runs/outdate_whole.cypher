// A run by cancer type or by study is stale once one of its parts goes.
MATCH (whole:Run:Evotrail)-[:HAS_PART]->(:Run {name: $run})
SET whole.stale = true
