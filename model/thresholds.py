"""The thresholds that several methods share."""

SIGNIFICANT = 0.05
MOST_MUTATED_DRIVERS = 25  # a tumour with more is hypermutated
MAJORITY = 0.5 + 1e-9  # more than half, whatever the rounding
CONFIRMED = 0.7  # the posterior that an order needs, where we derived the clones from reads
