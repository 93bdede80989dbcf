// The next batch of a study's patients who are in an older format.
MATCH (:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(p:Patient) WHERE p._format IS NOT NULL
WITH p LIMIT $limit
RETURN p.id AS patient, elementId(p) AS node, p._format AS format, p.hash AS hash
