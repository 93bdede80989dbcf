// The consensus of the selected trees, before drivers of one clone are put in order.
MATCH (:Run:Evotrail {name: $run})-[:HAS_FIT]->(f)
UNWIND range(0, size(f.tree_to) - 1) AS i
RETURN f.tree_from[i] AS from, f.tree_to[i] AS to, count(*) AS patients
ORDER BY patients DESC, from, to
