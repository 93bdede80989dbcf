// Marks the runs that used a study which is about to change.
MATCH (:Study:Evotrail {id: $study})<-[:USED]-(run:Run)
SET run.stale = true
// A part leaves out the people who count in the other parts.
FOREACH (part IN [(run)-[:HAS_PART]->(part) | part] | SET part.stale = true)
RETURN collect(run.name) AS runs
