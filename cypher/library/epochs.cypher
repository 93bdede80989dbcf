// In each study, how often is a driver early, late, clonal or subclonal, by its copies?
MATCH (:Alteration {name: $alteration})<-[e:HAS_ALTERATION]-(p:Patient)
WHERE NOT p.hypermutated
RETURN p.study AS study, coalesce(e.epoch, 'not timed') AS epoch, count(p) AS patients
ORDER BY study, epoch
