"""Survival: the lasso Cox model, risk groups and their tests."""
