// The orders that the most people of each cancer show. The maps give the selected ones' cancers.
MATCH (o:Order:Evotrail)<-[:HAS_ORDER]-(p:Patient)
WHERE NOT (o.before IN $without OR o.after IN $without) AND ($hypermutated OR NOT p.hypermutated)
WITH o, coalesce($of_patient[p.study][p.id], $of_study[p.study]) AS cancer WHERE cancer <> false
RETURN cancer, o.before AS before, o.after AS after, count(*) AS patients
ORDER BY patients DESC, cancer, before, after
LIMIT $limit
