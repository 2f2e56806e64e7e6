-- How does precision fall as a threshold shared by all categories is lowered?
-- Takes:   :model and :split
-- Returns: x (recall) and y (precision), down to a precision of 0.1 at least. A split of more than
--          10,000 documents or 500,000 scores is sampled.
WITH sample AS MATERIALIZED (
  SELECT p.model_id, p.document_id FROM current_predictions AS p
  CROSS JOIN documents AS d ON d.id = p.document_id
  WHERE p.model = :model AND d.split = :split ORDER BY d.text_hash, d.id
  LIMIT ifnull((SELECT max(500, min(10000, 500000 / categories)) FROM models WHERE name = :model), 0)),
truth AS MATERIALIZED (
  SELECT s.document_id, c.position FROM sample AS s
  JOIN labels AS l ON l.document_id = s.document_id
  JOIN model_categories AS c ON c.model_id = s.model_id AND c.category = l.category),
highest AS (
  SELECT s.document_id, score.key AS position, score.value AS score
  FROM sample AS s CROSS JOIN packed_predictions AS p USING (model_id, document_id)
  CROSS JOIN json_each(p.scores) AS score
  ORDER BY score.value DESC LIMIT (SELECT 10 * count(*) FROM truth)),
thresholds AS (
  SELECT sum(count(t.position)) OVER above AS hits, sum(count(*)) OVER above AS given
  FROM highest AS h LEFT JOIN truth AS t USING (document_id, position)
  GROUP BY score WINDOW above AS (ORDER BY score DESC))
SELECT round(1.0 * hits / (SELECT count(*) FROM truth), 2) AS x, round(max(1.0 * hits / given), 4) AS y
FROM thresholds GROUP BY x ORDER BY x;
