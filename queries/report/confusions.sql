-- Which categories does a model confuse with each other?
-- Takes:   :model and :split
-- Returns: the 200 commonest pairs of a missed label and a wrong one
SELECT c.category, c.predicted, count(*) AS documents,
       printf('%.1f', 100.0 * count(*) / max(count(*)) OVER ()) AS bar
FROM confusions AS c CROSS JOIN documents AS d ON d.id = c.document_id
WHERE c.model = :model AND d.split = :split AND c.category IS NOT NULL
GROUP BY c.category, c.predicted ORDER BY count(*) DESC, c.category, c.predicted LIMIT 200;
