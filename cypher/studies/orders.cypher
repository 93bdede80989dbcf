// What ASCETIC reads of each patient: a single biopsy's CCF levels, an order graph's arcs, or else
// the relations that its trees give.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies
  AND NOT EXISTS { (p)-[:SAME_PERSON_AS]->(q WHERE q.study IN $among) }
WITH p, p.single_biopsy AND p.source IN ['ccf', 'reads'] AND p.tree_score <> 'given' AS biopsy,
     [(p)-[:HAS_SAMPLE]->(sample) | sample.purity][0] AS purity
RETURN p.study AS study, p.id AS patient, p.source AS source, p.placed AS placed,
       [(p)-[:HAS_ALTERATION]->(a) | a.name] AS drivers,
       [(p)-[:ASSAYED_WITH]->(panel) | panel.name] AS panels,
       CASE WHEN biopsy THEN '' ELSE p.relations END AS relations,
       COLLECT {
         MATCH (p)-[:HAS_CLONE]->(c)-[e:CARRIES]->(a) WHERE biopsy
         RETURN CASE
           // The input's own clones, and clonal mutations, tie.
           WHEN c.trunk AND (e.copies IS NULL OR p.source = 'reads') THEN [a.name, 2.0, 0, 0, 0.0]
           WHEN e.copies IS NULL THEN [a.name, c.ccf[0], 0, 0, 0.0]
           WHEN coalesce(e.alt_reads[0], 0) = 0 THEN [a.name, e.ccf[0], 0, 0, 0.0]
           ELSE [a.name, e.ccf[0], e.alt_reads[0], e.ref_reads[0], CASE
             WHEN e.ccf[0] < 1 THEN e.ccf[0] * (e.alt_reads[0] + e.ref_reads[0]) / e.alt_reads[0]
             ELSE reduce(most = e.copies[0] / coalesce(purity, 1.0),
                         least IN [1.0 * (e.alt_reads[0] + e.ref_reads[0]) / e.alt_reads[0]] |
                         CASE WHEN least > most THEN least ELSE most END) END]
         END
       } AS hits,
       CASE p.source WHEN 'graph' THEN
         [(p)-[:HAS_CLONE]->(x)-[:GIVEN_BEFORE]->(y) |
           [[(x)-[:CARRIES]->(a) | a.name], [(y)-[:CARRIES]->(b) | b.name]]]
       END AS arcs,
       COLLECT {
         MATCH (p)-[h:HAS_ALTERATION]->(a) WHERE p.source = 'reads'
         UNWIND h.unordered AS other
         RETURN [a.name, other]
       } AS unordered
ORDER BY study, patient
