// What are a run's commonest edges between drivers?
MATCH (a:Alteration)-[e:PRECEDES {run: $run}]->(b:Alteration)
RETURN a.name AS from, b.name AS to, e.patients AS patients, e.supported AS supported
ORDER BY supported DESC, patients DESC, from, to
