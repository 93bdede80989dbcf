// Gives patients their cancer types, and their study the list of these.
MATCH (s:Study:Evotrail {id: $study})
SET s.cancer_types = $types
WITH s
UNWIND $changes AS change
UNWIND change[1] AS node
MATCH (p) WHERE elementId(p) = node
SET p.cancer_type = change[0]
