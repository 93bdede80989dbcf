// The patients who meet every clinical condition. One that lacks the value does not.
MATCH (s:Study:Evotrail)-[:HAS_PATIENT]->(p:Patient)
WHERE s.id IN $studies AND ($hypermutated OR NOT p.hypermutated) AND all(c IN $conditions WHERE CASE c.operator
  WHEN '<' THEN p[c.column] < c.number
  WHEN '<=' THEN p[c.column] <= c.number
  WHEN '>' THEN p[c.column] > c.number
  WHEN '>=' THEN p[c.column] >= c.number
  ELSE p[c.column] IS NOT NULL AND (c.operator = '=') =
       (toLower(toStringOrNull(p[c.column])) = c.text OR coalesce(p[c.column] = c.number, false))
END)
RETURN collect([p.study, p.id, [(p)-[:ASSAYED_WITH]->(panel) | panel.name],
                [(p)-[:SAME_PERSON_AS]->(q:Patient) | q.study]]) AS people
