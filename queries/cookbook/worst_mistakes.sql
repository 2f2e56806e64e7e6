-- Which of a model's wrong predictions were the most confident?
-- Takes:   optionally :model (default) and :limit (10)
-- Returns: document_id, its labels, the label given, its probability, and how the document starts
-- Run:     fstore sql support.db worst_mistakes
SELECT p.document_id,
       (SELECT group_concat(value, '|') FROM json_each(own.categories)) AS labels,
       p.category AS predicted, p.probability,
       substr(coalesce(nullif(d.title, ''), d.text), 1, 70) AS start
FROM best_predictions AS p
CROSS JOIN model_documents AS own USING (model, document_id)
CROSS JOIN documents AS d ON d.id = p.document_id
WHERE p.model = ifnull(:model, 'default') AND p.assigned AND labels IS NOT NULL
  AND p.category NOT IN (SELECT value FROM json_each(own.categories))
ORDER BY p.probability DESC, p.document_id
LIMIT ifnull(:limit, 10);
