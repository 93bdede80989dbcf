"""ASCETIC (Fontana et al., Nature Communications 14:5982, 2023)."""
