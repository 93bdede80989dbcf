// What comes after a driver?
MATCH (o:Order {before: $alteration})<-[:HAS_ORDER]-(p:Patient)
WHERE NOT p.duplicate AND NOT p.hypermutated
RETURN o.after AS alteration, count(p) AS patients
ORDER BY patients DESC, alteration
