// The clones and variants behind these drivers, in the patients who have all of them.
UNWIND $alterations AS name
MATCH (a:Alteration:Evotrail {name: name})<-[h:HAS_ALTERATION]-(p:Patient)
WHERE $studies[p.study]
WITH p, collect({alteration: a, variants: h.variants}) AS drivers
WHERE size(drivers) = size($alterations)
RETURN p.study AS study, p.id AS patient,
       [d IN drivers | d.variants] AS variants,
       [a IN [d IN drivers | d.alteration] | COLLECT {
         MATCH (p)-[:HAS_CLONE]->(c)-[:CARRIES]->(a) RETURN DISTINCT c.id ORDER BY c.id
       }] AS clones
