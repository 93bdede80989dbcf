// A study and its panels. When patients are appended, these grow.
MERGE (s:Study:Evotrail {id: $study})
SET s += $properties
WITH s
UNWIND $panels AS panel
MERGE (s)-[:HAS_PANEL]->(assay:Panel {study: $study, name: panel.name})
WITH assay, panel, [(assay)-[:COVERS]->(a) | a.name] AS covered
UNWIND [name IN panel.alterations WHERE NOT name IN covered] AS name
MATCH (a:Alteration:Evotrail {name: name})
USING INDEX SEEK a:Alteration(name)
CREATE (assay)-[:COVERS]->(a)
