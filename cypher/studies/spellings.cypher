// Each name that a study's files gave an alteration, with the name that it is stored under.
MATCH (:Study:Evotrail {id: $study})-[:HAS_PATIENT]->(:Patient)-[:HAS_CLONE]->{0,1}()
      -[hit:CARRIES|CARRIES_PASSENGER|HAS_UNPLACED]->(a)
WITH DISTINCT coalesce(hit.original, a.name) AS written, a.name AS name
RETURN collect([written, name]) AS spellings
