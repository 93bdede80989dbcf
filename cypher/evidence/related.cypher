// Every patient's drivers and relations, and with $measured what the test of direction needs.
MATCH (s:Study:Evotrail) WHERE s.id IN $studies
RETURN COLLECT {
  MATCH (s)-[:HAS_PATIENT]->(p:Patient)
  WHERE ($members IS NULL OR $members[s.id][p.id]) AND ($hypermutated OR NOT p.hypermutated)
  RETURN [p.study, p.id, [(p)-[:HAS_ALTERATION]->(a) | a.name], [p.placed, p.relations],
          p.single_biopsy, [(p)-[:ASSAYED_WITH]->(panel) | panel.name],
          CASE WHEN NOT $measured THEN []
               ELSE [coalesce(p.order_weights, ''), coalesce(p.purity_weights, ''),
                     [(p)-[h:HAS_ALTERATION WHERE coalesce(h.reading, h.timing) IS NOT NULL]->(a) |
                       [a.name, coalesce(h.reading, ''), coalesce(h.timing, '')]]]
          END]
  ORDER BY p.id
} AS patients
ORDER BY s.id
