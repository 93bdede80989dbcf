// Marks the runs whose study was deleted by hand.
MATCH (run:Run:Evotrail)
WHERE NOT run.stale AND COUNT { (run)-[:USED]->(:Study) } < size(run.studies)
SET run.stale = true
RETURN collect(run.name) AS runs
