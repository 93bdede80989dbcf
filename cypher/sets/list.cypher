// The user's own sets of genes.
MATCH (s:GeneSet:Evotrail)
RETURN s.name AS name, s.genes AS genes
ORDER BY name
