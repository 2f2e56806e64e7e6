-- Which categories does a model confuse with each other?
-- Takes:   optionally :model (default) and :limit (20)
-- Returns: the label missed, the label given instead, how often, and one such document
-- Run:     fstore sql support.db confused_categories
SELECT category, predicted, count(*) AS documents, min(document_id) AS example
FROM confusions
WHERE model = ifnull(:model, 'default') AND category IS NOT NULL
GROUP BY category, predicted
ORDER BY documents DESC, category, predicted
LIMIT ifnull(:limit, 20);
