// What ASCETIC reads of each patient. As published, a single biopsy is read by its hits.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies AND ($members IS NULL OR $members[s.id][p.id]) AND ($hypermutated OR NOT p.hypermutated)
  AND NOT EXISTS { (p)-[:SAME_PERSON_AS]->(q WHERE q.study IN $among) }
WITH p, p.single_biopsy AND p.source IN ['ccf', 'reads']
        AND coalesce(p.tree_score, '') <> 'given' AS biopsy
RETURN p.study AS study, p.id AS patient, p.source AS source, [p.placed, p.relations] AS relations,
       [(p)-[:HAS_ALTERATION]->(a) | a.name] AS drivers,
       [(p)-[:ASSAYED_WITH]->(panel) | panel.name] AS panels,
       biopsy AS is_biopsy,
       [coalesce(p.order_weights, ''), coalesce(p.purity_weights, ''), COLLECT {
         MATCH (p)-[h:HAS_ALTERATION]->(a) WHERE coalesce(h.reading, h.timing) IS NOT NULL
         RETURN [a.name, coalesce(h.reading, ''), coalesce(h.timing, '')]
       }] AS measured,
       CASE WHEN biopsy AND $published THEN COLLECT {
         MATCH (p)-[:HAS_CLONE]->{0,1}(c)-[e:CARRIES|HAS_UNPLACED]->(a)
         WITH a, e, c, p.purity_weights IS NOT NULL OR p.tree_score IS NULL AS by_itself
         // Where the input gave no clones, a hit counts by its own value, placed or not.
         WHERE type(e) = 'CARRIES' OR (by_itself AND e.driver AND (e.ccf[0] > 0 OR e.alt_reads[0] > 0))
         RETURN [a.name, coalesce(CASE WHEN by_itself THEN e.ccf[0] ELSE c.ccf[0] END, 0.0),
                 NOT by_itself AND c.trunk,
                 coalesce(e.alt_reads[0], 0), coalesce(e.ref_reads[0], 0), coalesce(e.copies[0], 2.0)]
       } ELSE [] END AS biopsy_hits,
       CASE p.source WHEN 'graph' THEN COLLECT {
         MATCH (p)-[:HAS_CLONE]->(x)-[:GIVEN_BEFORE]->(y)
         MATCH (x)-[:CARRIES]->(a)
         MATCH (y)-[:CARRIES]->(b)
         RETURN [a.name, b.name]
       } END AS given_edges
ORDER BY study, patient
