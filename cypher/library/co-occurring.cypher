// Which drivers do the carriers of one driver also have?
MATCH (:Alteration {name: $alteration})<-[:HAS_ALTERATION]-(p:Patient)-[:HAS_ALTERATION]->(other)
WHERE NOT p.duplicate
RETURN other.name AS alteration, count(p) AS patients
ORDER BY patients DESC, alteration
