// The names of the properties that a study's patients and samples have.
MATCH (:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(:Patient)-[:HAS_SAMPLE]->{0,1}(n)
UNWIND keys(n) AS name
RETURN collect(DISTINCT name) AS names
