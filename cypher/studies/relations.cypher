// Relates each pair of a patient's placed drivers, and links the patient to its orders.
// The matrix is stored row by row as one string:
//   > before   < after   = same clone   | other branch   ? uncertain
// Drivers that sit in the same clones share a "place", and are compared once.
UNWIND $patients AS id
MATCH (p) WHERE elementId(p) = id
CALL (p) {
  MATCH (p)-[:HAS_CLONE]->(c)-[:CARRIES]->(a)
  WITH DISTINCT a.name AS name, c ORDER BY name, c
  WITH name, collect(c) AS clones
  WITH clones, CASE p.source WHEN 'reads'
         THEN [(p)-[h:HAS_ALTERATION]->({name: name}) | h.unordered][0] END AS unordered,
       collect(name) AS names
  RETURN collect({clones: clones, names: names, unordered: coalesce(unordered, [])}) AS places
}
CALL (p, places) {
  UNWIND places AS x
  CALL (p, x, places) {
    UNWIND places AS y
    CALL (p, x, y) {
      WITH x WHERE x.clones = y.clones
      RETURN '=' AS relation, 1.0 AS support

      // One hit each: the closure already holds the weights.
      UNION ALL
      WITH x.clones[0] AS a, y.clones[0] AS b
      WHERE x.clones <> y.clones AND size(x.clones) + size(y.clones) = 2
      WITH coalesce([(a)-[e:CANDIDATE_ANCESTOR_OF]->(b) | e.support][0], 0) AS before,
           coalesce([(a)<-[e:CANDIDATE_ANCESTOR_OF]-(b) | e.support][0], 0) AS after
      RETURN CASE WHEN before > $majority THEN '>'
                  WHEN after > $majority THEN '<'
                  WHEN 1 - before - after > $majority AND p.source <> 'graph' THEN '|'
                  ELSE '?' END AS relation, before AS support

      // Several hits: x is before y when every hit of y lies below a hit of x.
      UNION ALL
      WITH x WHERE x.clones <> y.clones AND size(x.clones) + size(y.clones) > 2
      CALL (p, x, y) {
        MATCH (p)-[:HAS_TREE]->(t)
        WITH t, [c IN x.clones + y.clones | {
               clone: c, above: [(a)-[e:CANDIDATE_ANCESTOR_OF]->(c) WHERE t.rank IN e.trees | a]
             }] AS hits
        WITH CASE
          WHEN all(h IN hits[size(x.clones)..] WHERE any(a IN h.above WHERE a IN x.clones)) THEN '>'
          WHEN all(h IN hits[..size(x.clones)] WHERE any(a IN h.above WHERE a IN y.clones)) THEN '<'
          WHEN any(h IN hits WHERE h.clone IN x.clones AND h.clone IN y.clones
                   AND none(a IN h.above WHERE a IN x.clones + y.clones)) THEN '='
          ELSE '|' END AS relation, round(sum(t.weight), 12) AS support
        WHERE support > $majority
        RETURN collect({relation: relation, support: support})[0] AS held
      }
      RETURN coalesce(held.relation, '?') AS relation, held.support AS support
    }
    // Read counts that cannot tell two drivers apart overrule their clones' order.
    WITH y, support,
         CASE WHEN relation IN ['>', '<'] AND y.names[0] IN x.unordered THEN '?' ELSE relation END
           AS relation
    WITH collect(reduce(cells = '', _ IN y.names | cells + relation)) AS parts,
         collect(CASE relation WHEN '>' THEN {before: x.names, after: y.names, support: support} END)
           AS later
    RETURN reduce(row = '', cells IN parts | row + cells) AS row, later
  }
  RETURN collect(reduce(rows = '', _ IN x.names | rows + row)) AS blocks, collect(later) AS orders
}
SET p.placed = reduce(names = [], place IN places | names + place.names),
    p.relations = reduce(matrix = '', rows IN blocks | matrix + rows)
WITH p, orders, p.placed AS placed
CALL (p, placed) {
  MATCH (p)-[h:HAS_ALTERATION]->(a)
  WITH h, a.name AS name
  SET h.place = [place IN range(0, size(placed) - 1) WHERE placed[place] = name][0]
}
UNWIND orders AS later
UNWIND later AS pair
UNWIND pair.before AS before
UNWIND pair.after AS after
WITH before, after, collect({patient: p, support: pair.support}) AS holders
MERGE (o:Order:Evotrail {before: before, after: after})
FOREACH (holder IN holders | FOREACH (p IN [holder.patient] |
  CREATE (p)-[:HAS_ORDER {support: holder.support}]->(o)))
