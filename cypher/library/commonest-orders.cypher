// Which orders do the most people show?
// $limit is 20 by default.
MATCH (p:Patient)-[:HAS_ORDER]->(o:Order)
WHERE NOT p.duplicate AND NOT p.hypermutated
RETURN o.before AS before, o.after AS after, count(p) AS patients,
       count(DISTINCT p.study) AS studies
ORDER BY patients DESC, before, after
LIMIT $limit
