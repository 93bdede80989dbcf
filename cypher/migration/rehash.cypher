// A study's hash follows its patients' new format, also in the runs that used that very content.
MATCH (s:Study:Evotrail {id: $study})
CALL (s) {
  MATCH (r:Run:Evotrail) WHERE s.id IN r.studies
  SET r.input_hashes = [i IN range(0, size(r.studies) - 1) |
    CASE WHEN r.studies[i] = s.id AND r.input_hashes[i] = s.hash THEN $hash ELSE r.input_hashes[i] END]
}
SET s.hash = $hash
