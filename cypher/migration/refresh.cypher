// Patients whose content a migration leaves as it was.
UNWIND $patients AS row
MATCH (p) WHERE elementId(p) = row.node
SET p += row.properties, p.hypermutated = coalesce(p.hypermutated, false)
REMOVE p._format
