// Deletes some links of a retired node that has too many for one batch.
MATCH (n)-[link]-(other) WHERE elementId(n) = $id
WITH link, other LIMIT $limit
FOREACH (part IN CASE WHEN other = endNode(link)
    AND type(link) IN ['HAS_SAMPLE', 'HAS_CLONE', 'HAS_TREE', 'HAS_SEGMENT'] THEN [other] END |
  REMOVE part:Sample:Clone:Tree:Segment:EvotrailPart SET part:EvotrailRetired)
DELETE link
