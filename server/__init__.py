"""The private local Neo4j."""
