-- Which model does the report show in detail, and on which split?
-- Takes:   :stale_models; :model, or NULL for `default` or else the first model trained.
--          Choosing the best model on the test split would bias its metrics upwards.
-- Returns: at most one row. `predicted` says whether its predictions for that split are stored
SELECT e.model, e.split, e.documents, e.micro_f1, e.macro_f1,
       nullif(e.stale OR e.model IN (SELECT value FROM json_each(:stale_models)), 0) AS stale,
       nullif(e.basis, 'model') AS basis,
       nullif(e.basis = 'model' AND EXISTS (
         SELECT 1 FROM packed_predictions AS p CROSS JOIN documents AS d ON d.id = p.document_id
         WHERE p.model_id = m.id AND d.split = e.split), 0) AS predicted
FROM metrics AS e
JOIN models AS m ON m.name = e.model
WHERE e.model = ifnull(:model, e.model)
ORDER BY e.split = 'train', e.model <> 'default', e.split <> 'test', predicted IS NULL,
         m.id
LIMIT 1;
