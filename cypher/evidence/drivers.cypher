// Every alteration that could be a driver in some study.
MATCH (:Study:Evotrail)-[:HAS_PANEL]->()-[:COVERS]->(a)
RETURN collect(DISTINCT a.name) AS names
