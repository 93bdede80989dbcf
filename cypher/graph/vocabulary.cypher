// The words that the shell completes.
RETURN COLLECT { CALL db.labels() YIELD label RETURN label } +
       COLLECT { CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType } +
       COLLECT { CALL db.propertyKeys() YIELD propertyKey RETURN propertyKey } +
       COLLECT { MATCH (s:Study:Evotrail) RETURN s.id } +
       COLLECT { MATCH (r:Run:Evotrail) RETURN r.name } AS words
