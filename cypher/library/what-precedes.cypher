// What comes before a driver?
MATCH (o:Order {after: $alteration})<-[:HAS_ORDER]-(p:Patient)
WHERE NOT p.duplicate AND NOT p.hypermutated
RETURN o.before AS alteration, count(p) AS patients
ORDER BY patients DESC, alteration
