// Replaces the user's word on two studies: on these patients, or with [null] on all.
CALL () {
  MATCH (r:MatchRule:Evotrail {studies: $studies})
  WHERE $patients[0] IS NULL OR r.patient IN $patients
  DELETE r
}
UNWIND CASE WHEN $same IS NULL THEN [] ELSE $patients END AS patient
CREATE (:MatchRule:Evotrail {studies: $studies, patient: patient, same: $same})
