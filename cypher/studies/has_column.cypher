// One row if a patient of these studies, or one of its samples, has this property.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(:Patient)-[:HAS_SAMPLE]->{0,1}(n)
WHERE s.id IN $studies AND n[$column] IS NOT NULL
RETURN true AS found
LIMIT 1
