// One row if this write was committed lately.
MATCH (g:EvotrailGraph) WHERE $write IN g.writes
RETURN true AS committed
