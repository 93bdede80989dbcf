// Gives a run's fits their groups, by study and patient.
MATCH (:Run:Evotrail {name: $run})-[:HAS_FIT]->(f)
SET f += coalesce($members[f.study][f.patient], {})
