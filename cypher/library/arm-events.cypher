// Which chromosome arms does a study gain or lose, and in how many patients?
MATCH (:Study {id: $study})-[:HAS_PATIENT]->(p:Patient)-[:HAS_ALTERATION]->(a:Alteration)
WHERE a.region IS NOT NULL
RETURN a.name AS alteration, count(p) AS patients
ORDER BY patients DESC, alteration
