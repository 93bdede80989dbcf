// Marks the runs that pooled two studies whose shared people have changed.
UNWIND $pairs AS pair
MATCH (:Study:Evotrail {id: pair[0]})<-[:USED]-(run:Run)-[:USED]->(:Study {id: pair[1]})
SET run.stale = true
