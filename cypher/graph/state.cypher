// The graph's version and format, without the lock.
MATCH (g:EvotrailGraph)
RETURN g {.version, .format, migrating: coalesce(g.migrating, false)} AS state
