// Makes the next command purge, so that a load that dies leaves no unused alteration behind.
CREATE (:EvotrailRetired)
