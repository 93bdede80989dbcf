// Which panels cover these alterations?
UNWIND $alterations AS name
MATCH (:Alteration:Evotrail {name: name})<-[:COVERS]-(panel:Panel)
RETURN name, collect([panel.study, panel.name]) AS panels
