// Which runs are stored?
MATCH (r:Run:Evotrail)
RETURN r.name AS run, r.method AS method, r.stale AS stale, r.studies AS studies,
       r.patients AS patients, r.parameters AS parameters, r.seed AS seed, r.version AS version,
       r.input_hashes AS input_hashes
ORDER BY run
