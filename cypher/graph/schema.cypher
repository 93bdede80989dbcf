// Indexes, and the node that holds the lock. The Evotrail label marks our shared nodes, and no
// constraint is put on a label that other data on the server might use.
CREATE CONSTRAINT evotrail_graph IF NOT EXISTS FOR (n:EvotrailGraph) REQUIRE n.id IS UNIQUE;
CREATE INDEX evotrail_study IF NOT EXISTS FOR (n:Study) ON (n.id);
CREATE INDEX evotrail_patient IF NOT EXISTS FOR (n:Patient) ON (n.id);
CREATE INDEX evotrail_patient_study IF NOT EXISTS FOR (n:Patient) ON (n.study);
CREATE INDEX evotrail_patient_duplicate IF NOT EXISTS FOR (n:Patient) ON (n.duplicate);
CREATE INDEX evotrail_patient_hypermutated IF NOT EXISTS FOR (n:Patient) ON (n.hypermutated);
CREATE INDEX evotrail_alteration IF NOT EXISTS FOR (n:Alteration) ON (n.name);
CREATE INDEX evotrail_gene IF NOT EXISTS FOR (n:Gene) ON (n.symbol);
CREATE INDEX evotrail_order IF NOT EXISTS FOR (n:Order) ON (n.before, n.after);
CREATE INDEX evotrail_order_before IF NOT EXISTS FOR (n:Order) ON (n.before);
CREATE INDEX evotrail_order_after IF NOT EXISTS FOR (n:Order) ON (n.after);
CREATE INDEX evotrail_run IF NOT EXISTS FOR (n:Run) ON (n.name);
CREATE INDEX evotrail_precedes IF NOT EXISTS FOR ()-[e:PRECEDES]-() ON (e.run);
CALL db.awaitIndexes();
MERGE (g:EvotrailGraph {id: 1})
ON CREATE SET g.format = $format, g.version = 0, g.purging = false;
