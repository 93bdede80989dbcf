// Which studies are loaded?
MATCH (s:Study:Evotrail)
RETURN s.id AS study, s.cancer_type AS cancer_type, s.patients AS patients, s.samples AS samples,
       s.hash AS hash, s.options AS options, s.left_out AS left_out,
       coalesce(s.cancer_types, []) AS cancer_types
ORDER BY study
