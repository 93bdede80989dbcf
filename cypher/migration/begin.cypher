// Marks each patient with the format that it is in. Older programs refuse the graph from here on.
MATCH (g:EvotrailGraph)
CALL (g) {
  MATCH (:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient) WHERE p._format IS NULL
  SET p._format = g.format
}
SET g.format = $format, g.migrating = true
