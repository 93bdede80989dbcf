// How many patient nodes a study has.
MATCH (s:Study:Evotrail {id: $study})
RETURN COUNT { (s)-[:HAS_PATIENT]->() } AS patients
