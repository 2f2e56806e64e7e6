-- How do coverage and precision change if only confident predictions are accepted?
-- Takes:   optionally :model (default) and :split (test)
-- Returns: a threshold, the share of documents whose top probability reaches it, and the share
--          of those labels that are right
-- Run:     fstore sql support.db coverage
WITH answers AS MATERIALIZED (
  SELECT probability, p.category IN (SELECT value FROM json_each(d.categories)) AS is_right
  FROM best_predictions AS p CROSS JOIN model_documents AS d USING (model, document_id)
  WHERE p.model = ifnull(:model, 'default') AND d.split = ifnull(:split, 'test'))
SELECT least.value AS least_probability, avg(probability >= least.value) AS answered,
       avg(is_right) FILTER (WHERE probability >= least.value) AS precision
FROM json_each('[0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99]') AS least, answers
GROUP BY least.value
ORDER BY least.value;
