"""Figures and HTML reports. They draw what they are given, and compute no statistic."""
