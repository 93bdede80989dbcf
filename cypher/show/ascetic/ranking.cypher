// How early is each alteration? One that is in no edge has no rank.
MATCH (:Run:Evotrail {name: $run})-[e:RANKS]->(a)
RETURN a.name AS alteration, e.rank AS rank, e.patients AS patients, e.assayed AS assayed,
       e.proven AS proven
ORDER BY rank, patients DESC, alteration
