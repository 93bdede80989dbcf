// Stores each patient's relations, and links the patient to its orders.
CALL () {
  UNWIND $patients AS row
  MATCH (p) WHERE elementId(p) = row.node
  SET p += row.properties
  WITH p, row
  MATCH (p)-[h:HAS_ALTERATION]->(a)
  SET h.place = row.places[a.name]
}
UNWIND $orders AS order
MERGE (o:Order:Evotrail {before: order.before, after: order.after})
WITH o, order
UNWIND order.holders AS holder
MATCH (p) WHERE elementId(p) = holder[0]
CREATE (p)-[:HAS_ORDER {support: holder[1], evidence: CASE WHEN holder[2] THEN 'copies' ELSE 'clones' END}]->(o)
