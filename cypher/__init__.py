"""All that talks to Neo4j. The queries are the .cypher files beside this one."""
