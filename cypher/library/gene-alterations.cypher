// In which ways is a gene altered as a driver?
MATCH (:Gene {symbol: $gene})<-[:OF_GENE]-(a)<-[:HAS_ALTERATION]-(p:Patient)
WHERE NOT p.duplicate
RETURN a.name AS alteration, a.kind AS kind, count(p) AS patients
ORDER BY patients DESC, alteration
