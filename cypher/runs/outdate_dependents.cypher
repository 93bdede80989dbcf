// A run is stale once one of its parts goes, or the run whose trees it took.
MATCH (r:Run:Evotrail)
WHERE r.conditional_on = $run OR EXISTS { (r)-[:HAS_PART]->(:Run {name: $run}) }
SET r.stale = true
