// Which patients of these studies are also in one of the others?
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)-[:SAME_PERSON_AS]-(q)
WHERE s.id IN $studies AND q.study IN $others
RETURN collect(DISTINCT [p.study, p.id, q.study]) AS people
