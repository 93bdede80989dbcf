// Which drivers does a patient have?
MATCH (:Patient {study: $study, id: $patient})-[e:HAS_ALTERATION]->(a)
RETURN a.name AS alteration, e.clonal AS clonal, e.variants AS variants
ORDER BY alteration
