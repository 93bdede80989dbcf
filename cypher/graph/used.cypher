// One row if the database holds anything.
MATCH (n:!EvotrailGraph)
RETURN true AS used
LIMIT 1
