// What ASCETIC reads of each patient: its relations, a single biopsy's hits, an order graph's edges.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies
  AND NOT EXISTS { (p)-[:SAME_PERSON_AS]->(q WHERE q.study IN $among) }
WITH p, p.single_biopsy AND p.source IN ['ccf', 'reads'] AND p.tree_score <> 'given' AS biopsy
RETURN p.study AS study, p.id AS patient, p.source AS source, [p.placed, p.relations] AS relations,
       [(p)-[:HAS_ALTERATION]->(a) | a.name] AS drivers,
       [(p)-[:ASSAYED_WITH]->(panel) | panel.name] AS panels,
       [(p)-[:HAS_SAMPLE]->(sample) | sample.purity][0] AS purity,
       COLLECT {
         MATCH (p)-[:HAS_CLONE]->(c)-[e:CARRIES]->(a) WHERE biopsy
         RETURN [a.name, coalesce(e.ccf[0], c.ccf[0]), c.ccf[0], c.trunk, coalesce(c.derived, false),
                 coalesce(e.alt_reads[0], 0), coalesce(e.ref_reads[0], 0), coalesce(e.copies[0], 2.0)]
       } AS biopsy_hits,
       CASE p.source WHEN 'graph' THEN COLLECT {
         MATCH (p)-[:HAS_CLONE]->(x)-[:GIVEN_BEFORE]->(y)
         MATCH (x)-[:CARRIES]->(a)
         MATCH (y)-[:CARRIES]->(b)
         RETURN [a.name, b.name]
       } END AS given_edges,
       COLLECT {
         MATCH (p)-[h:HAS_ALTERATION]->(a) WHERE p.source = 'reads'
         UNWIND h.unordered AS other
         RETURN [a.name, other]
       } AS unordered
ORDER BY study, patient
