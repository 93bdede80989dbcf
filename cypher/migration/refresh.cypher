// Patients whose content a migration leaves as it was.
UNWIND $patients AS row
MATCH (p) WHERE elementId(p) = row.node
SET p += row.properties, p.hypermutated = coalesce(p.hypermutated, false)
REMOVE p._format
WITH p
MATCH (p)-[order:HAS_ORDER WHERE order.evidence IS NULL]->()
SET order.evidence = 'clones'
