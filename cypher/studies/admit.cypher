// Brings staged patients into sight, and into their study.
MATCH (s:Study:Evotrail {id: $study})
WITH s, [(s)-[:HAS_PANEL]->(panel) | panel] AS panels
UNWIND $patients AS row
MATCH (p) WHERE elementId(p) = row[0]
REMOVE p:EvotrailRetired SET p:Patient
CREATE (s)-[:HAS_PATIENT]->(p)
FOREACH (panel IN [panel IN panels WHERE panel.name IN row[1]] | CREATE (p)-[:ASSAYED_WITH]->(panel))
