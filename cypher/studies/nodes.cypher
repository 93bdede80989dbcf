// Each of a study's patients, with its node.
MATCH (:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(p:Patient)
RETURN collect([p.id, elementId(p)]) AS nodes
