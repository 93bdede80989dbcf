// Stages a batch of patients. Rows refer to alterations and clones by their place in a list.
CALL () {
  UNWIND range(0, size($alterations) - 1) AS place
  MATCH (a:Alteration:Evotrail {name: $alterations[place]})
  USING INDEX SEEK a:Alteration(name)
  WITH a ORDER BY place
  RETURN collect(a) AS alterations
}
CALL (alterations) {
  UNWIND $patients AS row
  CREATE (p:EvotrailRetired)
  SET p = row.properties
  FOREACH (sample IN row.samples |
    CREATE (p)-[:HAS_SAMPLE]->(n:Sample:EvotrailPart) SET n = sample[0]
    FOREACH (segment IN sample[1] |
      CREATE (n)-[:HAS_SEGMENT]->(:Segment:EvotrailPart {
        chromosome: segment[0], start: segment[1], end: segment[2], copies: segment[3],
        major: segment[4], minor: segment[5], log_ratio: segment[6], subclonal: segment[7]})))
  FOREACH (tree IN row.trees |
    CREATE (p)-[:HAS_TREE]->(:Tree:EvotrailPart {rank: tree[0], score: tree[1], weight: tree[2]}))
  FOREACH (hit IN row.drivers | FOREACH (a IN [alterations[hit[0]]] |
    CREATE (p)-[e:HAS_ALTERATION]->(a) SET e = hit[1]))
  FOREACH (hit IN row.unplaced | FOREACH (a IN [alterations[hit[0]]] |
    CREATE (p)-[e:HAS_UNPLACED]->(a) SET e = hit[1]))
  WITH p, row
  CALL (p, row, alterations) {
    UNWIND row.clones AS clone
    CREATE (p)-[:HAS_CLONE]->(c:Clone:EvotrailPart)
    SET c = clone.properties
    FOREACH (hit IN clone.drivers | FOREACH (a IN [alterations[hit[0]]] |
      CREATE (c)-[e:CARRIES]->(a) SET e = hit[1]))
    FOREACH (hit IN clone.passengers | FOREACH (a IN [alterations[hit[0]]] |
      CREATE (c)-[e:CARRIES_PASSENGER]->(a) SET e = hit[1]))
    RETURN collect(c) AS clones
  }
  FOREACH (edge IN row.edges |
    FOREACH (parent IN [clones[edge.parent]] | FOREACH (child IN [clones[edge.child]] |
      CREATE (parent)-[:CANDIDATE_PARENT_OF {trees: edge.trees}]->(child)
      FOREACH (_ IN CASE edge.trees[0] WHEN 1 THEN [1] END |
        CREATE (parent)-[:PARENT_OF {support: edge.support}]->(child)))))
  FOREACH (given IN row.given |
    FOREACH (earlier IN [clones[given[0]]] | FOREACH (later IN [clones[given[1]]] |
      CREATE (earlier)-[:GIVEN_BEFORE]->(later))))
  RETURN collect(elementId(p)) AS created
}
RETURN created
