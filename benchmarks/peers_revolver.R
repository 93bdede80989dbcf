# Prints the seconds that revolver takes to read and build trees, then to fit and group.
# Arguments: a table of alterations with binary CCFs, the number of patients to keep.
arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(revolver))
set.seed(1)

rows <- read.delim(arguments[1], colClasses = c(cluster = "character"))
rows <- rows[rows$patientID %in% head(unique(rows$patientID), as.integer(arguments[2])), ]
# The fit refuses a driver seen in one patient only, and a subset has some.
carriers <- table(rows$variantID[rows$is.driver])
rows$is.driver <- rows$is.driver & rows$variantID %in% names(carriers)[carriers > 1]
rows <- rows[rows$patientID %in% rows$patientID[rows$is.driver], ]

trees <- system.time({
  cohort <- revolver_cohort(rows, MIN.CLUSTER.SIZE = 0)
  cohort <- compute_mutation_trees(cohort, sspace.cutoff = 10000, n.sampling = 5000, store.max = 100)
})
fit <- system.time({
  cohort <- revolver_fit(cohort, initial.solution = 1, n = 1, parallel = FALSE)
  cohort <- revolver_cluster(cohort, min.group.size = 3)
})
cat("\n", length(cohort$patients), trees[["elapsed"]], fit[["elapsed"]], "\n")
