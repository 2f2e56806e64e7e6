-- Which model does the report show in detail, and on which split?
-- Takes:   :model, or NULL for `default` or else the first model trained.
--          Choosing the best model on the test split would bias its metrics upwards.
-- Returns: the candidates, the first choice first. `split` and `basis` are NULL without metrics
SELECT m.name AS model, m.single_label, m.documents, s.target, e.split, e.basis
FROM models AS m
JOIN model_slices AS s ON s.model = m.name
LEFT JOIN metrics AS e ON e.model = m.name AND e.split <> 'train'
WHERE m.name = ifnull(:model, m.name)
ORDER BY m.name <> 'default', s.slice_id IS NOT NULL, s.condition IS NOT NULL,
         e.split IS NOT 'test', e.split IS NULL, m.layout IS NULL, m.id,
         e.basis <> 'model', e.documents DESC, e.split;
