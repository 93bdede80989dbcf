// What orders these studies' patients, and how their trees were scored.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient) WHERE s.id IN $studies
RETURN collect(DISTINCT p.source) AS sources, collect(DISTINCT p.tree_score) AS scores,
       count(p.purity_weights) > 0 AS from_reads,
       count(CASE WHEN EXISTS { (p)-[:HAS_SAMPLE]->({segments_fit: true}) } THEN 1 END) > 0 AS timed
