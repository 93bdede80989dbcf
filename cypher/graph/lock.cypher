// Takes the writers' lock, which lasts until the transaction ends.
MATCH (g:EvotrailGraph)
SET g.version = g.version + 1
RETURN g {.version, .format, migrating: coalesce(g.migrating, false),
          purging: g.purging OR EXISTS { (:EvotrailRetired) }} AS state
