// On how many copies is each of a patient's driver mutations, and when did it come?
MATCH (:Patient {study: $study, id: $patient})-[:HAS_CLONE]->()-[hit:CARRIES]->(a)
WHERE hit.major IS NOT NULL
RETURN a.name AS alteration, hit.variant AS variant, hit.major AS major, hit.minor AS minor,
       hit.mutant_copies AS mutant_copies, hit.epoch AS epoch
ORDER BY alteration, variant
