// The events that each patient's segments gave, and the arm events that a study's own calls cover.
MATCH (s:Study:Evotrail)-[:HAS_PANEL]->(panel) WHERE s.id IN $studies
WITH collect(panel) AS panels
WITH panels, [panel IN panels WHERE panel.name STARTS WITH $segments_panel] AS of_segments
WHERE of_segments <> []
RETURN COLLECT {
         UNWIND of_segments AS panel
         MATCH (panel)<-[:ASSAYED_WITH]-(p:Patient)
         RETURN [p.study, p.id,
                 [(p)-[h:HAS_ALTERATION WHERE h.variants = [$from_segments]]->(a) | a.name]]
       } AS patients,
       COLLECT {
         UNWIND [panel IN panels WHERE NOT panel IN of_segments] AS panel
         MATCH (panel)-[:COVERS]->(a) WHERE a.region IS NOT NULL
         RETURN DISTINCT a.name
       } AS given
