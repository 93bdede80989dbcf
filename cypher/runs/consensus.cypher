// Counts a REVOLVER run's consensus from its fits. In a fit's lists, '' is the germline.
MERGE (germline:Germline:Evotrail {name: 'GL'})
WITH germline
MATCH (:Run:Evotrail {name: $run})-[:HAS_FIT]->(f)
UNWIND range(0, size(f.edge_to) - 1) AS i
WITH germline, f.edge_from[i] AS earlier, f.edge_to[i] AS later, count(*) AS patients,
     count(CASE f.edge_evidence[i] WHEN 'observed' THEN 1 END) AS observed
MATCH (b:Alteration:Evotrail {name: later})
USING INDEX SEEK b:Alteration(name)
OPTIONAL MATCH (a:Alteration:Evotrail {name: earlier})
USING INDEX SEEK a:Alteration(name)
WITH coalesce(a, germline) AS a, b, patients, observed, $tests[later][earlier] AS test,
     CASE WHEN $stability IS NOT NULL THEN coalesce($stability[later][earlier], 0.0) END AS stability
CREATE (a)-[:PRECEDES {
  run: $run, patients: patients, observed: observed, transferred: patients - observed,
  stability: stability, expected: test.expected, fdr: test.fdr, supported: test.supported
}]->(b)
