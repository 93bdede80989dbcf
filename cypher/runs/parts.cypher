// The runs that make up a run by cancer type or by study.
MATCH (:Run:Evotrail {name: $run})-[:HAS_PART]->(part:Run)
RETURN collect(part.name) AS parts
