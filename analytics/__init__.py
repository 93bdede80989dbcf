"""The mathematics and the simulator, on arrays: no files and no database."""
