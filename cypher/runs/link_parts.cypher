// Joins a run by cancer type or by study to its parts.
MATCH (whole:Run:Evotrail {name: $run})
UNWIND $parts AS row
MATCH (part:Run:Evotrail {name: row.name})
CREATE (whole)-[:HAS_PART {label: row.label}]->(part)
