// The patients who meet every clinical condition. Where a patient lacks a value, as its samples
// differ, one of its samples must meet them all.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies AND any(n IN CASE WHEN all(c IN $conditions WHERE p[c.column] IS NOT NULL)
    THEN [p] ELSE [(p)-[:HAS_SAMPLE]->(sample) | sample] END
  WHERE all(c IN $conditions WHERE any(value IN [coalesce(p[c.column], n[c.column])] WHERE
    CASE c.operator
      WHEN '<' THEN value < c.numbers[0]
      WHEN '<=' THEN value <= c.numbers[0]
      WHEN '>' THEN value > c.numbers[0]
      WHEN '>=' THEN value >= c.numbers[0]
      ELSE value IS NOT NULL AND
           (c.operator = '=') = (toLower(toStringOrNull(value)) IN c.texts OR value IN c.numbers)
    END)))
RETURN s.id AS study, collect(p.id) AS patients
