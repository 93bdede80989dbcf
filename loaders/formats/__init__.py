"""One module a format. Each exports a `Format` as `FORMAT`."""
