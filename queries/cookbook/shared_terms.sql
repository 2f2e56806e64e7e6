-- What do two categories share that the rest of the collection lacks? It needs the extension.
-- Takes:   :first and :second, the categories; optionally :limit (20)
-- Returns: term, the lower of its two log odds, and its training documents in each
-- Run:     fstore sql support.db shared_terms first=billing second=delivery
WITH asked AS MATERIALIZED (
  SELECT fs_category(:first) AS first, fs_category(:second) AS second)
SELECT term, min(fs_logodds(a, b, c, d)) AS score,
       max(a) FILTER (WHERE category = first) AS in_first,
       max(a) FILTER (WHERE category = second) AS in_second
FROM asked CROSS JOIN fs_contingency
WHERE category IN (first, second) AND a >= 2
GROUP BY term HAVING count(*) = 2 AND score > 0
ORDER BY score DESC, term
LIMIT ifnull(:limit, 20);
