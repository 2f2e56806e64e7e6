-- How do the models compare?
-- Takes:   :stale_models; :model, the one to list first
-- Returns: a row for each model and split that it was scored on; best first within each split
SELECT m.name AS model, m.learner, m.features, e.split, e.documents, e.accuracy, e.micro_f1,
       e.macro_f1, e.micro_breakeven, s.condition, s.target,
       nullif(ifnull(e.stale, 0) OR m.name IN (SELECT value FROM json_each(:stale_models)), 0) AS stale,
       nullif(m.name IS :model, 0) AS is_featured
FROM models AS m
JOIN model_slices AS s ON s.model = m.name
LEFT JOIN metrics AS e ON e.model = m.name
ORDER BY m.name IS NOT :model, s.slice_id, e.split IS NOT 'test', e.split, e.micro_f1 DESC, m.name;
