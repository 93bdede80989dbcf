// The user's word on which of a study's equal ids are the same people.
MATCH (r:MatchRule:Evotrail) WHERE $study IN r.studies
RETURN r.studies AS studies, r.patient AS patient, r.same AS same
