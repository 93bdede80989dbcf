// A ruling survives a replacement of its study, but not a drop.
MATCH (r:MatchRule:Evotrail) WHERE $study IN r.studies
DELETE r
