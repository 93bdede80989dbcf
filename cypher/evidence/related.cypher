// Every patient's drivers and relations.
MATCH (s:Study:Evotrail) WHERE s.id IN $studies
RETURN COLLECT {
  MATCH (s)-[:HAS_PATIENT]->(p:Patient)
  RETURN [p.study, p.id, [(p)-[:HAS_ALTERATION]->(a) | a.name], [p.placed, p.relations],
          p.single_biopsy, [(p)-[:ASSAYED_WITH]->(panel) | panel.name]]
  ORDER BY p.id
} AS patients
ORDER BY s.id
