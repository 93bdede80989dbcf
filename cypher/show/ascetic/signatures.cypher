// The risk groups, from the lowest risk up. p tests whether any step is prognostic.
MATCH (:Run:Evotrail {name: $run})-[:HAS_RISK_MODEL]->(m)-[:HAS_SIGNATURE]->(s)
RETURN s.group AS group, s.patients AS patients, s.events AS events,
       s.median_months AS median_months, s.hazard_ratio AS hazard_ratio, m.p AS p,
       m.concordance AS concordance, m.concordance_of_genes AS concordance_of_genes,
       m.p_beyond_genes AS p_beyond_genes,
       m.endpoint AS endpoint, s.description AS steps
ORDER BY group
