// Which runs, of either method, have an edge?
MATCH (:Alteration {name: $before})-[e:PRECEDES]->(:Alteration {name: $after})
MATCH (r:Run {name: e.run})
RETURN r.name AS run, r.method AS method, e.patients AS patients, r.stale AS stale,
       e.supported AS supported
ORDER BY run
