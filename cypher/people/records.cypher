// What identifies each patient of these studies.
MATCH (s:Study:Evotrail) WHERE s.id IN $studies
RETURN s.id AS study, COLLECT {
  MATCH (s)-[:HAS_PATIENT]->(p:Patient)
  RETURN [p.study, p.id, p.samples, [(p)-[:HAS_ALTERATION]->(a) | a.name],
          coalesce(p.fingerprint, []), p.source <> 'presence', p.hash]
} AS records
