// These patients are the same in the present format.
UNWIND $nodes AS node
MATCH (p) WHERE elementId(p) = node
REMOVE p._format
