// Who was assayed with each panel of these studies?
MATCH (s:Study:Evotrail)-[:HAS_PANEL]->(panel)<-[:ASSAYED_WITH]-(p:Patient)
WHERE s.id IN $studies
RETURN s.id AS study, panel.name AS panel, collect(p.id) AS patients
ORDER BY study, panel
