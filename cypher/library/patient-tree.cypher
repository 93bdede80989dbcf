// What is a patient's best tree?
MATCH (:Patient {study: $study, id: $patient})-[:HAS_CLONE]->(c)
OPTIONAL MATCH (parent)-[e:PARENT_OF]->(c)
RETURN c.id AS clone, parent.id AS parent, e.support AS support, c.ccf AS ccf,
       COLLECT { MATCH (c)-[:CARRIES]->(a) RETURN DISTINCT a.name ORDER BY a.name } AS drivers
ORDER BY clone
