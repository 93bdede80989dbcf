// Which are a study's commonest drivers?
// $limit is 20 by default.
MATCH (:Study {id: $study})-[:HAS_PATIENT]->(p:Patient)-[:HAS_ALTERATION]->(a)
RETURN a.name AS alteration, count(p) AS patients
ORDER BY patients DESC, alteration
LIMIT $limit
