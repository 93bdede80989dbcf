"""REVOLVER (Caravagna et al., Nature Methods 15:707, 2018)."""
