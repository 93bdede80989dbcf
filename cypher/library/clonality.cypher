// In each study, how often is a driver clonal, subclonal or unplaced?
MATCH (:Alteration {name: $alteration})<-[e:HAS_ALTERATION]-(p:Patient)
RETURN p.study AS study, count(CASE WHEN e.clonal THEN 1 END) AS clonal,
       count(CASE WHEN NOT e.clonal THEN 1 END) AS subclonal,
       count(CASE WHEN e.clonal IS NULL THEN 1 END) AS unknown
ORDER BY study
