// Takes the writers' lock, which lasts until the transaction ends.
MATCH (g:EvotrailGraph)
SET g.version = g.version + 1
RETURN g.version AS version, g.format AS format, g.purging AS purging
