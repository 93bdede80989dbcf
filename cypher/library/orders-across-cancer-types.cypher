// Which orders occur in several cancer types?
MATCH (s:Study)-[:HAS_PATIENT]->(p:Patient)-[:HAS_ORDER]->(o:Order)
WHERE NOT p.duplicate AND NOT p.hypermutated
WITH o, s, p ORDER BY s.cancer_type
WITH o, collect(DISTINCT s.cancer_type) AS cancer_types, count(p) AS patients
WHERE size(cancer_types) > 1
RETURN o.before AS before, o.after AS after, cancer_types, patients
ORDER BY size(cancer_types) DESC, patients DESC, before, after
