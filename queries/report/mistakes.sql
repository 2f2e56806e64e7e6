-- Which of a model's wrong predictions were the most confident?
-- Takes:   :model and :split
-- Returns: the top 30. `truth` is the true label that the model ranked highest, if it knows one
WITH worst AS (
  SELECT p.document_id, d.key, p.category AS predicted, p.probability
  FROM best_predictions AS p CROSS JOIN documents AS d ON d.id = p.document_id
  WHERE p.model = :model AND d.split = :split AND p.assigned
    AND NOT EXISTS (SELECT 1 FROM labels WHERE document_id = d.id AND category = p.category)
  ORDER BY p.probability DESC, d.id LIMIT 30)
SELECT document_id, key, predicted, probability,
       (SELECT group_concat(category, ', ') FROM labels WHERE document_id = w.document_id) AS labels,
       (SELECT category FROM predictions AS p JOIN labels USING (document_id, category)
        WHERE p.model = :model AND p.document_id = w.document_id ORDER BY score DESC) AS truth
FROM worst AS w ORDER BY probability DESC, document_id;
