// Which orders occur in several cancer types?
MATCH (p:Patient)-[:HAS_ORDER]->(o:Order)
WHERE NOT p.duplicate AND NOT p.hypermutated
WITH o, p ORDER BY p.cancer_type
WITH o, collect(DISTINCT p.cancer_type) AS cancer_types, count(p) AS patients
WHERE size(cancer_types) > 1
RETURN o.before AS before, o.after AS after, cancer_types, patients
ORDER BY size(cancer_types) DESC, patients DESC, before, after
