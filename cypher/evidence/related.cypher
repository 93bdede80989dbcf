// Every patient's drivers and relations, and with $measured what the test of direction needs.
MATCH (s:Study:Evotrail) WHERE s.id IN $studies
RETURN COLLECT {
  MATCH (s)-[:HAS_PATIENT]->(p:Patient) WHERE $hypermutated OR NOT p.hypermutated
  RETURN [p.study, p.id, [(p)-[:HAS_ALTERATION]->(a) | a.name], [p.placed, p.relations],
          p.single_biopsy, [(p)-[:ASSAYED_WITH]->(panel) | panel.name],
          CASE WHEN NOT $measured THEN []
               WHEN p.purity_weights IS NULL THEN [coalesce(p.order_weights, '')]
               ELSE [coalesce(p.order_weights, ''), p.purity_weights,
                     [(p)-[h:HAS_ALTERATION WHERE h.reading IS NOT NULL]->(a) | [a.name, h.reading]]]
          END]
  ORDER BY p.id
} AS patients
ORDER BY s.id
