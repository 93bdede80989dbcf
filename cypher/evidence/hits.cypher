// Every hit of these drivers.
UNWIND $alterations AS name
MATCH (a:Alteration:Evotrail {name: name})
USING INDEX SEEK a:Alteration(name)
CALL (a) {
  MATCH (a)<-[hit:CARRIES]-(c)<-[:HAS_CLONE]-(p:Patient) RETURN p, hit, c.id AS clone
  UNION ALL
  MATCH (a)<-[hit:HAS_UNPLACED {driver: true}]-(p:Patient) RETURN p, hit, null AS clone
}
WITH name, p, hit, clone WHERE $studies[p.study] AND ($hypermutated OR NOT p.hypermutated)
RETURN collect([p.study, p.id, name, coalesce(hit.variant, ''), coalesce(hit.protein, ''), clone]) AS hits
