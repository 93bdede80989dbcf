// Whether patients of this id are left of a study whose own node was deleted by hand.
RETURN EXISTS {
  MATCH (p:Patient {study: $study}) USING INDEX SEEK p:Patient(study) WHERE p.trees_proven IS NOT NULL
} AS found
