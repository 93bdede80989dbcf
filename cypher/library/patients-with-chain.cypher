// Who has three drivers one after another?
MATCH (:Order {before: $first, after: $second})<-[:HAS_ORDER]-(p:Patient),
      (p)-[:HAS_ORDER]->(:Order {before: $second, after: $third}),
      (p)-[:HAS_ORDER]->(:Order {before: $first, after: $third})
WHERE NOT p.hypermutated
RETURN p.study AS study, p.id AS patient
ORDER BY study, patient
