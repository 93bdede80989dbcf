// Which edges recur across the parts of a run by cancer type or by study?
MATCH (:Run:Evotrail {name: $run})-[part:HAS_PART]->(r:Run)
MATCH (a:Alteration:Evotrail)-[e:PRECEDES {run: r.name}]->(b:Evotrail)
WHERE coalesce(e.supported, true)
WITH a, b, e, part.label AS label ORDER BY label
WITH a, b, collect(label) AS found_in, sum(e.patients) AS patients, avg(e.confidence) AS confidence
RETURN a.name AS from, b.name AS to, size(found_in) AS recurs, found_in, patients, confidence,
       COLLECT {
         MATCH (:Run:Evotrail {name: $run})-[part:HAS_PART]->(r:Run)
         WHERE EXISTS { (b)-[:PRECEDES {run: r.name}]->(a) }
         RETURN part.label ORDER BY part.label
       } AS reversed_in
ORDER BY recurs DESC, patients DESC, from, to
