// Gives alterations their present meanings, and opens the graph. The purge removes unused genes.
CALL () {
  UNWIND $alterations AS row
  MATCH (a:Alteration:Evotrail {name: row.name})
  SET a.kind = row.kind, a.region = row.region
  FOREACH (link IN [(a)-[link:OF_GENE]->() | link] | DELETE link)
  WITH a, row WHERE row.gene IS NOT NULL
  MERGE (gene:Gene:Evotrail {symbol: row.gene})
  CREATE (a)-[:OF_GENE]->(gene)
}
MATCH (g:EvotrailGraph)
SET g.purging = true
REMOVE g.migrating
