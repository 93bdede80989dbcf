// The patients who have several samples with a value in one column, and those values.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies AND size(p.samples) > 1 AND ($hypermutated OR NOT p.hypermutated)
WITH p, [(p)-[:HAS_SAMPLE]->(sample) WHERE sample[$column] IS NOT NULL |
          [sample.id, toLower(toStringOrNull(sample[$column]))]] AS values
WHERE size(values) > 1
RETURN p.study AS study, p.id AS patient, values,
       [(p)-[:SAME_PERSON_AS]->(q:Patient) | q.study] AS preferred
ORDER BY study, patient
