// How many patients of each cancer type does each study have?
MATCH (:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
RETURN p.study AS study, p.cancer_type AS cancer_type, count(p) AS patients
ORDER BY study, patients DESC, cancer_type
