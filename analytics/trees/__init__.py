"""Candidate clone trees."""
