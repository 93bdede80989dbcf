// Stores a REVOLVER run's subgroups.
MATCH (r:Run:Evotrail {name: $run})
FOREACH (subgroup IN $subgroups | CREATE (r)-[:HAS_GROUP]->(g:Group) SET g = subgroup)
