// Stores a batch of fits. Each keeps its own copy of its tree, and so outlives its study.
MATCH (r:Run:Evotrail {name: $run})
UNWIND $fits AS fit
CREATE (r)-[:HAS_FIT]->(f:Fit)
SET f = fit
WITH r, f
MATCH (p:Patient {id: f.patient})
USING INDEX SEEK p:Patient(id)
WHERE p.study = f.study AND EXISTS { (p)<-[:HAS_PATIENT]-(:Evotrail) }
CREATE (f)-[:OF]->(p)
WITH f, p
MATCH (p)-[:HAS_TREE]->(t {rank: f.rank})
CREATE (f)-[:SELECTED]->(t)
WITH f, p, COLLECT { MATCH (p)-[:HAS_CLONE]->(c) RETURN c ORDER BY c.id } AS clones
SET f.truncal = COLLECT {
      MATCH (p)-[:HAS_ALTERATION {clonal: true}]->(a) RETURN a.name ORDER BY a.name
    },
    f.clones = [c IN clones | c.id],
    f.parents = [c IN clones |
      coalesce([(up)-[e:CANDIDATE_PARENT_OF]->(c) WHERE f.rank IN e.trees | up.id][0], '')]
