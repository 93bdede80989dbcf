// Replaces the links of the people with these ids. A link points to the record that counts.
UNWIND $people AS person
CALL (person) {
  MATCH (p:Patient {id: person.id})
  USING INDEX SEEK p:Patient(id)
  WHERE EXISTS { (p)<-[:HAS_PATIENT]-(:Evotrail) }
  RETURN collect(p) AS records
}
FOREACH (p IN records |
  SET p.duplicate = any(link IN person.links WHERE link.study = p.study)
  FOREACH (old IN [(p)-[e:SAME_PERSON_AS]->() | e] | DELETE old))
FOREACH (link IN person.links |
  FOREACH (p IN [p IN records WHERE p.study = link.study] |
    FOREACH (q IN [q IN records WHERE q.study = link.other] |
      CREATE (p)-[:SAME_PERSON_AS {evidence: link.evidence}]->(q))))
