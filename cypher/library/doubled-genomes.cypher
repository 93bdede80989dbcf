// In each study, how many samples have a doubled genome, and how many have segments that do not fit?
MATCH (p:Patient)-[:HAS_SAMPLE]->(s:Sample)
WHERE s.doubled IS NOT NULL
RETURN p.study AS study, count(s) AS samples, count(CASE WHEN s.doubled THEN 1 END) AS doubled,
       count(CASE WHEN NOT s.segments_fit THEN 1 END) AS contradicted
ORDER BY study
