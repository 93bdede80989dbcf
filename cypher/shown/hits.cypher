// A patient's driver mutations. Each list has a value for each of its samples.
MATCH (p:Patient {study: $study, id: $patient})-[:HAS_CLONE]->{0,1}(c)-[hit:CARRIES|HAS_UNPLACED]->(a)
WHERE coalesce(hit.driver, true)
RETURN a.name AS alteration, hit.protein AS protein, hit.variant AS variant,
       CASE WHEN c:Clone THEN c.id END AS clone, hit.epoch AS epoch, p.samples AS in_samples,
       hit.alt_reads AS alt_reads, hit.ref_reads AS ref_reads, hit.ccf AS ccf
ORDER BY clone, alteration, variant
