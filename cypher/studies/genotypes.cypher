// Each person's drivers and panels, with the clinical values asked for.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies AND ($members IS NULL OR $members[s.id][p.id])
  AND NOT EXISTS { (p)-[:SAME_PERSON_AS]->(q WHERE q.study IN $studies) }
// Where the record that counts lacks an outcome, another record of the person supplies it.
WITH p, COLLECT {
       MATCH (p)<-[:SAME_PERSON_AS]-(q WHERE q.study IN $studies) RETURN q ORDER BY q.study
     } AS others
WITH p, coalesce([q IN [p] + others WHERE all(name IN $columns[..2] WHERE q[name] IS NOT NULL)][0], p)
       AS source
RETURN p.study AS study, p.id AS patient,
       [(p)-[:HAS_ALTERATION]->(a) | a.name] AS drivers,
       [(p)-[:ASSAYED_WITH]->(panel) | panel.name] AS panels,
       [name IN $columns | source[name]] AS values,
       [name IN $type_columns WHERE source[name] IS NOT NULL | toStringOrNull(source[name])]
         AS cancer_type,
       p.hypermutated AS hypermutated,
       [(p)-[:HAS_SAMPLE]->(sample) | coalesce(sample.purity, sample.stated_purity)] AS purities,
       [(p)-[:SAME_PERSON_AS]-(q:Patient) | q.study] AS also_in
ORDER BY study, patient
