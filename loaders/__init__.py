"""Files to a validated study, and back. One module a format."""
