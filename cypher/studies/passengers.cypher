// Stores some of one patient's passengers. Each is its alteration, its clone or null, and the hit.
MATCH (p) WHERE elementId(p) = $patient
UNWIND $hits AS hit
WITH p, hit[1] AS id, collect(hit) AS hits
WITH p, hits, [(p)-[:HAS_CLONE]->(c) WHERE c.id = id | c] AS holders
UNWIND hits AS hit
MATCH (a:Alteration:Evotrail {name: hit[0]})
USING INDEX SEEK a:Alteration(name)
FOREACH (c IN holders | CREATE (c)-[e:CARRIES_PASSENGER]->(a) SET e = hit[2])
FOREACH (_ IN CASE WHEN hit[1] IS NULL THEN [1] END | CREATE (p)-[e:HAS_UNPLACED]->(a) SET e = hit[2])
