// Which pairs of drivers occur in both orders?
MATCH (o:Order), (back:Order {before: o.after, after: o.before})
WHERE o.before < o.after
WITH o, COUNT { (o)<-[:HAS_ORDER]-({duplicate: false, hypermutated: false}) } AS forward,
     COUNT { (back)<-[:HAS_ORDER]-({duplicate: false, hypermutated: false}) } AS backward
WHERE forward > 0 AND backward > 0
RETURN o.before AS first, o.after AS second, forward, backward
ORDER BY forward + backward DESC, first, second
