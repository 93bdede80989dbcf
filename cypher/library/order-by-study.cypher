// In each study, how many patients have one driver before another, and how many the reverse?
UNWIND [[$before, $after], [$after, $before]] AS pair
MATCH (o:Order {before: pair[0], after: pair[1]})<-[:HAS_ORDER]-(p:Patient)
WHERE NOT p.hypermutated
RETURN p.study AS study, count(CASE o.before WHEN $before THEN 1 END) AS supporting,
       count(CASE o.before WHEN $after THEN 1 END) AS reverse
ORDER BY study
