// All that a run records of itself.
MATCH (r:Run:Evotrail {name: $run})
RETURN properties(r) AS facts
