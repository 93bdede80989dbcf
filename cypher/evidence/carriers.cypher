// The patients who have all of these drivers, with each driver's place in the patient's matrix.
UNWIND $alterations AS name
MATCH (:Alteration:Evotrail {name: name})<-[h:HAS_ALTERATION]-(p)
WITH p, collect(h) AS hits
WHERE size(hits) = size($alterations) AND p:Patient AND ($hypermutated OR NOT p.hypermutated)
WITH p, hits, p.study AS study WHERE $studies[study] AND ($members IS NULL OR $members[study][p.id])
RETURN collect(study) AS studies, collect(p.relations) AS relations,
       collect(p.single_biopsy) AS single_biopsy,
       collect([h IN hits | coalesce(h.place, -1)]) AS places,
       collect(coalesce(p.order_weights, '')) AS order_weights,
       collect(coalesce(p.purity_weights, '')) AS purity_weights,
       collect([h IN hits | coalesce(h.reading, '')]) AS readings,
       collect([h IN hits | coalesce(h.timing, '')]) AS timings,
       collect(CASE WHEN $identify OR p.duplicate THEN p.id ELSE '' END) AS patients
