"""Speed and memory of whole commands. Run with `python -m benchmarks`."""
