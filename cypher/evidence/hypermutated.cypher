// The hypermutated patients of these studies, with their panels.
MATCH (p:Patient {hypermutated: true})
USING INDEX SEEK p:Patient(hypermutated)
WHERE p.study IN $studies AND EXISTS { (p)<-[:HAS_PATIENT]-(:Evotrail) }
RETURN p.study AS study, p.id AS patient, [(p)-[:ASSAYED_WITH]->(panel) | panel.name] AS panels
