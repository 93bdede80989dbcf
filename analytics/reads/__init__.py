"""CCFs and clones from read counts."""
