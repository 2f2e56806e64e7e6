-- When a model gives its best label some probability, how often is that label right?
-- Takes:   :model and :split
-- Returns: x (the mean probability) and y (the share right), per 0.1-wide bin of 5+ documents
SELECT round(avg(p.probability), 4) AS x, round(avg(l.category IS NOT NULL), 4) AS y
FROM best_predictions AS p
CROSS JOIN documents AS d ON d.id = p.document_id
LEFT JOIN labels AS l ON l.document_id = d.id AND l.category = p.category
WHERE p.model = :model AND d.split = :split
GROUP BY min(9, CAST(10 * p.probability AS INTEGER)) HAVING count(*) >= 5 ORDER BY x;
