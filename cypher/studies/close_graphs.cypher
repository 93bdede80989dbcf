// The closure of an order graph. Clones on one cycle are not ancestors of each other.
UNWIND $patients AS id
MATCH (p)-[:HAS_CLONE]->(clone) WHERE elementId(p) = id AND EXISTS { (clone)-[:CARRIES]->() }
WITH id, clone, COLLECT { MATCH (clone)-[:GIVEN_BEFORE*]->(later) RETURN DISTINCT later } AS after
UNWIND COLLECT { MATCH (clone)<-[:GIVEN_BEFORE*]-(earlier) RETURN DISTINCT earlier } AS ancestor
WITH id, ancestor, clone WHERE NOT ancestor IN after AND EXISTS { (ancestor)-[:CARRIES]->() }
CREATE (ancestor)-[:CANDIDATE_ANCESTOR_OF {trees: [], support: 1.0}]->(clone)
WITH id, collect([ancestor.id, clone.id, []]) AS ancestry
RETURN collect([id, ancestry]) AS closures
