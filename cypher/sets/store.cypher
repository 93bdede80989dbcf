// Stores one set of genes.
CREATE (:GeneSet:Evotrail {name: $name, genes: $genes})
