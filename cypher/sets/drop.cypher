// Removes one set of genes.
MATCH (s:GeneSet:Evotrail {name: $name})
DETACH DELETE s
