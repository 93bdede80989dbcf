// Every patient's drivers and relations, and with $measured what the test of direction needs.
MATCH (s:Study:Evotrail) WHERE s.id IN $studies
RETURN COLLECT {
  MATCH (s)-[:HAS_PATIENT]->(p:Patient)
  RETURN [p.study, p.id, [(p)-[:HAS_ALTERATION]->(a) | a.name], [p.placed, p.relations],
          p.single_biopsy, [(p)-[:ASSAYED_WITH]->(panel) | panel.name],
          CASE WHEN $measured THEN [coalesce(p.order_weights, ''), coalesce(p.purity_weights, ''), COLLECT {
            MATCH (p)-[h:HAS_ALTERATION]->(a) WHERE p.purity_weights IS NOT NULL AND h.reading IS NOT NULL
            RETURN [a.name, h.reading]
          }] ELSE [] END]
  ORDER BY p.id
} AS patients
ORDER BY s.id
