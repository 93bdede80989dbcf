// How varied are each driver's parents? 0 is always the same one, and 1 is all equally often.
MATCH (:Evotrail)-[e:PRECEDES {run: $run}]->(b:Evotrail)
WITH b, e.patients AS count ORDER BY count
WITH b, collect(count) AS counts, sum(count) AS total
WITH b, size(counts) AS parents, total,
     reduce(h = 0.0, count IN counts | h - 1.0 * count / total * log(1.0 * count / total)) AS entropy
RETURN b.name AS alteration, parents, total AS edges,
       CASE parents WHEN 1 THEN 0.0 ELSE entropy / log(parents) END AS divergence
ORDER BY edges DESC, alteration
