// Marks the patients that must change with their format. Older programs refuse the graph from here on.
MATCH (g:EvotrailGraph)
CALL (g) {
  MATCH (:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient) WHERE p._format IS NULL AND g.format < $patients_format
  SET p._format = g.format
}
SET g.format = $format, g.migrating = true
