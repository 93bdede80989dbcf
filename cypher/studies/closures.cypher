// What the methods read of each patient: tree weights, clones with drivers, and their ancestry.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies AND ($members IS NULL OR $members[s.id][p.id])
  AND NOT EXISTS { (p)-[:SAME_PERSON_AS]->(q WHERE q.study IN $among) }
  AND ($hypermutated OR NOT p.hypermutated)
// A patient with too many drivers to order has clones, and none placed.
WITH p, [(p)-[:HAS_CLONE]->(c) WHERE p.placed <> [] AND EXISTS { (c)-[:CARRIES]->() } | c] AS clones
RETURN p.study AS study, p.id AS patient, [(p)-[:ASSAYED_WITH]->(panel) | panel.name] AS panels,
       COLLECT { MATCH (p)-[:HAS_TREE]->(t) RETURN t.weight ORDER BY t.rank } AS weights,
       [c IN clones | c.id] AS clones,
       COLLECT {
         UNWIND CASE p.source WHEN 'tree' THEN [] ELSE clones END AS a UNWIND clones AS b
         WITH a, b WHERE a <> b AND a.ccf = b.ccf AND NOT a.trunk
         RETURN [a.id, b.id]
       } AS twins,
       COLLECT {
         MATCH (p)-[h:HAS_ALTERATION]->(a) WHERE p.purity_weights IS NOT NULL
         UNWIND h.unordered AS other
         RETURN [a.name, other]
       } AS unordered,
       CASE WHEN p.purity_weights IS NOT NULL THEN COLLECT {
         MATCH (p)-[h:HAS_ALTERATION]->(a) WHERE h.precedes IS NOT NULL
         UNWIND range(0, size(h.precedes) - 1) AS i
         RETURN [a.name, h.precedes[i], h.posteriors[i]]
       } END AS confirmed,
       [c IN clones WHERE c.trunk | c.id][0] AS trunk,
       [(p)-[h:HAS_ALTERATION WHERE h.timing IS NOT NULL]->(a) | [a.name, h.timing]] AS timings,
       [c IN clones | [(c)-[:CARRIES]->(a) | a.name]] AS drivers,
       [(p)-[:HAS_CLONE]->(a)-[e:CANDIDATE_ANCESTOR_OF]->(b) WHERE clones <> [] | [a.id, b.id, e.trees]] AS ancestry
ORDER BY study, patient
