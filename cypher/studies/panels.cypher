// What each of a study's panels covers.
MATCH (:Study:Evotrail {id: $study})-[:HAS_PANEL]->(panel)
RETURN panel.name AS name, [(panel)-[:COVERS]->(a) | a.name] AS covered
