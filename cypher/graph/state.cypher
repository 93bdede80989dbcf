// The graph's version, for an account that cannot take the lock.
MATCH (g:EvotrailGraph)
RETURN g.version AS version, g.format AS format
