// Each subgroup's edges. Stability and FDR are the edge's in the whole cohort.
MATCH (r:Run:Evotrail {name: $run})-[:HAS_FIT]->(f) WHERE f.group > 0
UNWIND range(0, size(f.edge_to) - 1) AS i
WITH r, f.group AS group, f.edge_from[i] AS from, f.edge_to[i] AS to, count(*) AS patients,
     count(CASE f.edge_evidence[i] WHEN 'observed' THEN 1 END) AS observed
MATCH (r)-[:HAS_GROUP]->(g {group: group})
MATCH (a)-[e:PRECEDES {run: $run}]->(:Alteration:Evotrail {name: to})
WHERE from = CASE WHEN a:Germline THEN '' ELSE a.name END
RETURN group, from, to, patients, 1.0 * patients / g.patients AS share, observed,
       patients - observed AS transferred, e.stability AS stability, e.fdr AS fdr,
       e.supported AS supported
ORDER BY group, patients DESC, from, to
