// All that is stored of a study's patients, but what the load derives from it.
MATCH (:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(p:Patient)
WHERE $patients IS NULL OR $patients[p.id]
RETURN properties(p) AS properties,
       [(p)-[:HAS_SAMPLE]->(s) | properties(s)] AS samples,
       [(p)-[:HAS_SAMPLE]->(s) WHERE EXISTS { (s)-[:HAS_SEGMENT]->() } | [s.id,
         [(s)-[:HAS_SEGMENT]->(g) |
           [g.chromosome, g.start, g.end, g.copies, g.major, g.minor, g.log_ratio,
            coalesce(g.subclonal, false)]]
       ]] AS segments,
       [(p)-[:ASSAYED_WITH]->(panel) | panel.name] AS panels,
       [(p)-[:HAS_CLONE]->(c) | properties(c)] AS clones,
       [(p)-[:HAS_CLONE]->(c)-[e:CARRIES|CARRIES_PASSENGER]->(a) |
         [a.name, c.id, type(e) = 'CARRIES', properties(e)]] +
       [(p)-[e:HAS_UNPLACED]->(a) | [a.name, null, e.driver, properties(e)]] AS hits,
       COLLECT { MATCH (p)-[:HAS_TREE]->(t) RETURN [t.score, t.weight] ORDER BY t.rank } AS trees,
       [(p)-[:HAS_CLONE]->(a)-[e:CANDIDATE_PARENT_OF]->(b) | [a.id, b.id, e.trees]] AS edges,
       [(p)-[:HAS_CLONE]->(a)-[:GIVEN_BEFORE]->(b) | [a.id, b.id]] AS given,
       [(p)-[e:HAS_ALTERATION]->(a) | [a.name, properties(e)]] AS drivers
