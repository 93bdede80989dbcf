// A study's patients and samples, with their clinical values.
MATCH (:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(p:Patient)
RETURN properties(p) AS properties, [(p)-[:HAS_SAMPLE]->(s) | properties(s)] AS samples
