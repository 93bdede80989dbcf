// What identifies each patient of these studies.
MATCH (s:Study:Evotrail) WHERE s.id IN $studies
RETURN s.id AS study, COLLECT {
  MATCH (s)-[:HAS_PATIENT]->(p:Patient)
  RETURN [p.study, p.id, p.samples,
          [(p)-[h:HAS_ALTERATION WHERE h.variants <> ['from segments']]->(a) | a.name],
          coalesce(p.fingerprint, []), p.source <> 'presence', p.hash]
} AS records
