// Nodes of dropped studies and runs, and of loads that died, that are still to be deleted.
MATCH (g:EvotrailGraph)
SET g.purging = true
WITH COLLECT { MATCH (n:EvotrailRetired) RETURN n LIMIT $limit } AS nodes
RETURN [n IN nodes | elementId(n)] AS ids, [n IN nodes | COUNT { (n)--() }] AS degrees
