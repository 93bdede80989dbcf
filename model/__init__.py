"""Studies, clones, trees, results and errors, with their validity rules."""
