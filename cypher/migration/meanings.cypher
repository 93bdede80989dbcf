// What each alteration was taken to mean when it was stored.
MATCH (a:Alteration:Evotrail)
RETURN a.name AS name, a.kind AS kind, a.region AS region,
       [(a)-[:OF_GENE]->(gene) | gene.symbol][0] AS gene
