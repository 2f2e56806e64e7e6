-- Which audits have been run?
-- Returns: a row for each kind. `unstored` counts its findings beyond those that the store keeps
WITH kinds (position, kind, heading, measure) AS (VALUES
  (1, 'labels', 'Doubtful training labels', 'Suspicion'),
  (2, 'test-labels', 'Doubtful test labels', 'Suspicion'),
  (3, 'copies', 'Copies', 'Similarity'),
  (4, 'giveaways', 'Terms that give a label away', 'Score'),
  (5, 'next', 'Worth labelling next', 'Doubt'))
SELECT kind, heading, measure, summary, condition, target, nullif(stale, 0) AS stale,
       found - (SELECT count(*) FROM audit_findings WHERE kind = kinds.kind) AS unstored
FROM kinds JOIN audits USING (kind) ORDER BY position;
