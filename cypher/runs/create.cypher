// A run, linked to the studies that it used.
CREATE (r:Run:Evotrail)
SET r = $properties
WITH r
MATCH (s:Study:Evotrail) WHERE s.id IN r.studies
CREATE (r)-[:USED]->(s)
