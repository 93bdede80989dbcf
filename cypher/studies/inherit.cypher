// Each rewritten patient takes over the labels, properties and links that users gave the old one.
UNWIND $patients AS nodes
MATCH (old) WHERE elementId(old) = nodes[0]
MATCH (new) WHERE elementId(new) = nodes[1]
CALL (old, new) {
  MATCH (old)-[:HAS_CLONE]->{0,1}()-[was]->(shared:Evotrail) WHERE type(was) IN $types
  UNWIND keys(was) AS key
  WITH was, shared, key WHERE NOT key IN $ours[type(was)]
  MATCH (new)-[:HAS_CLONE]->{0,1}()-[now]->(shared)
  WHERE type(now) = type(was) AND coalesce(now.variant, '') = coalesce(was.variant, '')
  SET now[key] = was[key]
}
CALL (old, new) {
  RETURN old AS was, new AS now, 'Patient' AS label
  UNION ALL
  MATCH (old)-[:HAS_SAMPLE]->(was), (new)-[:HAS_SAMPLE]->(now) WHERE now.id = was.id
  RETURN was, now, 'Sample' AS label
  UNION ALL
  MATCH (old)-[:HAS_CLONE]->(was), (new)-[:HAS_CLONE]->(now)
  WHERE now.id = was.id AND (now.derived IS NULL OR
    // A clone that was built again is the same one only if it holds the same hits.
    COLLECT { MATCH (now)-[hit:CARRIES|CARRIES_PASSENGER]->(a) RETURN [a.name, coalesce(hit.variant, '')] AS held ORDER BY held } =
    COLLECT { MATCH (was)-[hit:CARRIES|CARRIES_PASSENGER]->(a) RETURN [a.name, coalesce(hit.variant, '')] AS held ORDER BY held })
  RETURN was, now, 'Clone' AS label
}
CALL (was, now, label) {
  SET now:$(labels(was))
  WITH was, now, label
  UNWIND [key IN keys(was) WHERE NOT key IN $ours[label]] AS key
  SET now[key] = was[key]
}
CALL (was, now) {
  MATCH (was)-[link]->(other) WHERE NOT type(link) IN $types
  CREATE (now)-[copy:$(type(link))]->(other)
  SET copy = properties(link)
  DELETE link
}
CALL (was, now) {
  MATCH (was)<-[link]-(other) WHERE NOT type(link) IN $types
  CREATE (now)<-[copy:$(type(link))]-(other)
  SET copy = properties(link)
  DELETE link
}
