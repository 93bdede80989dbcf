// What are a patient's copy-number segments?
MATCH (:Patient {study: $study, id: $patient})-[:HAS_SAMPLE]->(s)-[:HAS_SEGMENT]->(g:Segment)
RETURN s.id AS sample, g.chromosome AS chromosome, g.start AS start, g.end AS end,
       g.copies AS copies, g.major AS major, g.minor AS minor, g.log_ratio AS log_ratio
ORDER BY sample, toInteger(chromosome), chromosome, start
