// Nodes of dropped studies and runs that are still to be deleted.
MATCH (n:EvotrailRetired)
WITH n LIMIT $limit
RETURN collect(elementId(n)) AS ids, collect(COUNT { (n)--() }) AS degrees
