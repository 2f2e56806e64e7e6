-- How did the score grow with the training documents, in the last run of fstore curve?
-- Takes:   :model; a curve of the default options stands for the model `default`, or for no model
-- Returns: a row for each size, the smallest first; none if the curve is of another model
SELECT documents, micro_f1, macro_f1, trend, basis, nullif(stale, 0) AS stale
FROM learning_curve WHERE ifnull(model, 'default') = ifnull(:model, 'default') ORDER BY documents;
