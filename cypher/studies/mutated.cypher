// The alterations seen in a study, passengers included.
MATCH (:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(:Patient)-[:HAS_CLONE]->{0,1}()
      -[:CARRIES|CARRIES_PASSENGER|HAS_UNPLACED]->(a)
WITH DISTINCT a
RETURN collect(a.name) AS names
