# Prints the seconds of one ASCETIC model, then of its confidence rounds.
# Arguments: a cohort's folder, the number of resamples, the number of rounds.
arguments <- commandArgs(trailingOnly = TRUE)
folder <- arguments[1]
resamples <- as.integer(arguments[2])
rounds <- as.integer(arguments[3])
suppressMessages(library(ASCETIC))
set.seed(1)

read <- function(name, ...) read.delim(file.path(folder, name), check.names = FALSE, ...)
binary <- as.matrix(read("binary.tsv", row.names = 1))

adjacency <- function(edges) {
  genes <- setdiff(c(edges$parent, edges$child), "")
  graph <- matrix(0, length(genes), length(genes), dimnames = list(genes, genes))
  graph[as.matrix(edges[edges$parent != "", c("parent", "child")])] <- 1
  graph
}

if (file.exists(file.path(folder, "trees.tsv"))) {
  edges <- read("trees.tsv", colClasses = "character")
  models <- lapply(split(edges, edges$patient), adjacency)[rownames(binary)]
  fit <- system.time(model <- asceticPhylogeniesBootstrap(binary, models, nsampling = resamples))
  confidence <- system.time(
    asceticPhylogeniesAssessment(model, niterations = rounds, nsampling = resamples)
  )
} else {
  ccf <- as.matrix(read("ccf.tsv", row.names = 1))
  counts <- read("read-counts.tsv")
  fit <- system.time(model <- asceticCCFResampling(binary, ccf, counts, nsampling = resamples))
  confidence <- system.time(
    asceticCCFAssessment(model, niterations = rounds, vafDataset = counts, nsampling = resamples)
  )
}
cat("\n", fit[["elapsed"]], confidence[["elapsed"]], "\n")
