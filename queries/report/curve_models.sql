-- Which other models can be drawn beside this one?
-- Takes:   :model, :split, and the :digest of the texts and labels that it was scored on
-- Returns: the best three that have weights and were scored on the same
SELECT m.name AS model FROM evaluations AS e JOIN models AS m ON m.id = e.model_id
WHERE e.split = :split AND e.data_digest = :digest AND e.basis = 'model'
  AND m.layout IS NOT NULL AND m.name <> :model
ORDER BY e.micro_f1 DESC, m.name LIMIT 3;
