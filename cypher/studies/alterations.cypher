// Creates the alterations and genes that no earlier study had.
UNWIND $genes AS gene
WITH gene, [new IN gene.alterations
            WHERE NOT EXISTS { (:Alteration:Evotrail {name: new.name}) }] AS missing
WHERE missing <> []
CALL (gene) {
  WITH gene WHERE gene.symbol IS NOT NULL
  MERGE (g:Gene:Evotrail {symbol: gene.symbol})
  RETURN collect(g) AS genes
}
FOREACH (new IN missing |
  CREATE (a:Alteration:Evotrail {name: new.name, kind: new.kind})
  FOREACH (g IN genes | CREATE (a)-[:OF_GENE]->(g)))
