// Which of these names could be a driver in some study?
UNWIND $names AS name
MATCH (a:Alteration:Evotrail {name: name})
USING INDEX SEEK a:Alteration(name)
WHERE EXISTS { (a)<-[:COVERS]-(:Panel) }
RETURN collect(name) AS names
