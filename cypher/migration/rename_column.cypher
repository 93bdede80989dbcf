// Moves a clinical column out of the way of a property of ours.
MATCH (:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(:Patient)-[:HAS_SAMPLE]->{0,1}(n)
WHERE n[$old] IS NOT NULL
SET n[$new] = n[$old]
REMOVE n[$old]
