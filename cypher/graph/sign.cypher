// Keeps the ids of the last writes, so that one whose commit was never answered can be looked up.
MATCH (g:EvotrailGraph)
SET g.writes = ([$write] + coalesce(g.writes, []))[..20]
