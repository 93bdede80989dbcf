// Patients whose content a migration leaves as it was.
UNWIND $patients AS row
MATCH (p) WHERE elementId(p) = row.node
SET p += row.properties, p.hypermutated = coalesce(p.hypermutated, false)
REMOVE p._format
FOREACH (part IN [(p)-[:HAS_SAMPLE|HAS_CLONE|HAS_TREE]->(part) | part] | SET part:EvotrailPart)
WITH p
MATCH (p)-[order:HAS_ORDER WHERE order.evidence IS NULL]->()
SET order.evidence = 'clones'
