// How many people do two studies share?
MATCH (p:Patient {duplicate: true})-[:SAME_PERSON_AS]->(q:Patient)
RETURN p.study AS study, q.study AS counted_in, count(p) AS people
ORDER BY study, counted_in
