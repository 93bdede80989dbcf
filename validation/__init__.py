"""Statistical checks on simulated cohorts. Each module prints a table, and draws it."""
