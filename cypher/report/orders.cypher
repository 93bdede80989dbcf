// The orders that the most people of these studies show.
MATCH (o:Order:Evotrail)<-[:HAS_ORDER]-(p:Patient)
WHERE $studies[p.study] AND NOT p.hypermutated
  AND NOT (o.before IN $without OR o.after IN $without)
  AND NOT (p.duplicate AND EXISTS { (p)-[:SAME_PERSON_AS]->(q WHERE $studies[q.study]) })
RETURN o.before AS before, o.after AS after, count(p) AS patients
ORDER BY patients DESC, before, after
LIMIT $limit
