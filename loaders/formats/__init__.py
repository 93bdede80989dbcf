"""One module a format. Each has `read(files, options)`."""
