// The trees that a REVOLVER run selected, before expansion: each driver's hits, as the clone and
// its ancestors.
MATCH (:Run:Evotrail {name: $run})-[:HAS_FIT]->(f)-[:OF]->(p:Patient)
WHERE EXISTS { (p)-[:HAS_TREE]->() }
WITH p, coalesce(f.rank, 1) AS rank
CALL (p, rank) {
  UNWIND p.placed AS name
  WITH name, [(p)-[:HAS_CLONE]->(c)-[:CARRIES]->({name: name}) | {
         clone: c, above: [(a)-[e:CANDIDATE_ANCESTOR_OF]->(c) WHERE rank IN e.trees | a]
       }] AS hits
  RETURN collect({hits: hits, clones: [hit IN hits | hit.clone]}) AS drivers
}
RETURN p.study AS study, p.id AS patient,
       reduce(matrix = '', x IN drivers | matrix + reduce(row = '', y IN drivers | row + CASE
         WHEN all(hit IN y.hits WHERE any(a IN hit.above WHERE a IN x.clones)) THEN '>'
         WHEN x.clones = y.clones THEN '='
         ELSE '?' END)) AS relations
