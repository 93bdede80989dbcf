// In each study, how common is a driver among the patients assayed for it?
MATCH (a:Alteration {name: $alteration})<-[:COVERS]-(:Panel)<-[:ASSAYED_WITH]-(p:Patient)
WITH DISTINCT a, p
WITH p.study AS study, count(p) AS assayed,
     count(CASE WHEN EXISTS { (p)-[:HAS_ALTERATION]->(a) } THEN 1 END) AS carrying
RETURN study, assayed, carrying, 1.0 * carrying / assayed AS share
ORDER BY study
