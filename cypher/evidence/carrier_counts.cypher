// How many patients have each driver, over all studies?
MATCH (a:Alteration:Evotrail)
WITH a.name AS name, COUNT { (a)<-[:HAS_ALTERATION]-() } AS carriers WHERE carriers > 0
RETURN collect([name, carriers]) AS counts
