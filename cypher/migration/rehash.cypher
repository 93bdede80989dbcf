// A study's hash follows its migrated patients.
MATCH (s:Study:Evotrail {id: $study})
SET s.hash = $hash
