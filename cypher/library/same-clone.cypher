// Which drivers share a clone with a driver?
MATCH (a:Alteration {name: $alteration})<-[:CARRIES]-(c:Clone)-[:CARRIES]->(other),
      (p:Patient)-[:HAS_CLONE]->(c)
WHERE other <> a AND NOT p.duplicate AND NOT p.hypermutated
RETURN other.name AS alteration, count(DISTINCT p) AS patients
ORDER BY patients DESC, alteration
