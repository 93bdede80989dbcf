"""Copy-number segments and purity, as their callers write them."""
