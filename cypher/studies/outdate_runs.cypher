// Marks the runs that used a study which is about to change.
MATCH (:Study:Evotrail {id: $study})<-[:USED]-(run:Run)
SET run.stale = true
RETURN collect(run.name) AS runs
