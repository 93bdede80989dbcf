// Records of people who have a preferred record in another study.
MATCH (p:Patient {duplicate: true})
USING INDEX SEEK p:Patient(duplicate)
WHERE p.study IN $studies AND ($hypermutated OR NOT p.hypermutated)
RETURN collect([p.study, p.id, [(p)-[:ASSAYED_WITH]->(panel) | panel.name],
                [(p)-[:SAME_PERSON_AS]->(q:Patient) | q.study]]) AS people
