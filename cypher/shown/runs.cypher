// Which runs are stored? A run's parts are listed on its own page.
MATCH (r:Run:Evotrail) WHERE NOT EXISTS { ()-[:HAS_PART]->(r) }
RETURN r.name AS run, r.method AS method, r.studies AS studies, r.patients AS patients, r.stale AS stale
ORDER BY run
