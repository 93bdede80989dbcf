// Which paths of two steps does a run's graph hold?
MATCH (a:Alteration)-[x:PRECEDES {run: $run}]->(b)-[y:PRECEDES {run: $run}]->(c)
WHERE a <> c
RETURN a.name AS first, b.name AS second, c.name AS third,
       CASE WHEN x.patients < y.patients THEN x.patients ELSE y.patients END AS weaker_edge,
       x.supported AND y.supported AS supported
ORDER BY supported DESC, weaker_edge DESC, first, second, third
