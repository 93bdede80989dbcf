// Creates the alterations and genes that no earlier study had.
UNWIND $genes AS gene
WITH gene, [new IN gene.alterations WHERE NOT EXISTS {
       MATCH (a:Alteration:Evotrail {name: new.name}) USING INDEX SEEK a:Alteration(name)
     }] AS missing
WHERE missing <> []
OPTIONAL MATCH (known:Gene:Evotrail {symbol: gene.symbol})
USING INDEX SEEK known:Gene(symbol)
CALL (gene, known) {
  WITH gene WHERE known IS NULL AND gene.symbol IS NOT NULL
  CREATE (g:Gene:Evotrail {symbol: gene.symbol})
  RETURN collect(g) AS created
}
FOREACH (new IN missing |
  CREATE (a:Alteration:Evotrail {name: new.name, kind: new.kind, region: new.region})
  FOREACH (g IN CASE WHEN known IS NULL THEN created ELSE [known] END | CREATE (a)-[:OF_GENE]->(g)))
