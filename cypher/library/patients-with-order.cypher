// Who has one driver before another, and how sure is that?
MATCH (:Order {before: $before, after: $after})<-[e:HAS_ORDER]-(p:Patient)
WHERE NOT p.hypermutated
RETURN p.study AS study, p.id AS patient, e.support AS support
ORDER BY study, patient
