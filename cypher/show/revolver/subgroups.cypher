// The subgroups, with their stability and their characteristic trajectories.
MATCH (:Run:Evotrail {name: $run})-[:HAS_GROUP]->(g)
RETURN g.group AS group, g.patients AS patients, g.stability AS stability, g.p AS p,
       g.trajectories AS trajectories
ORDER BY group
