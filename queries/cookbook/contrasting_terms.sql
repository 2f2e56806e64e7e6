-- Which terms discriminate between two categories, ignoring the rest? It needs the extension.
-- Takes:   :first and :second, the categories; optionally :limit (20)
-- Returns: term, its log odds (above 0 for the first), and its training documents in each
-- Run:     fstore sql support.db contrasting_terms first=billing second=account
WITH asked AS MATERIALIZED (
  SELECT fs_category(:first) AS first, fs_category(:second) AS second),
sizes AS MATERIALIZED (
  SELECT count(*) FILTER (WHERE category = first) AS first,
         count(*) FILTER (WHERE category = second) AS second
  FROM asked JOIN labels ON category IN (first, second) JOIN documents ON id = document_id
  WHERE split = 'train'),
counts AS (
  SELECT term, sum(a * (category = first)) AS in_first, sum(a * (category = second)) AS in_second
  FROM asked CROSS JOIN fs_contingency
  WHERE category IN (first, second) AND a > 0
  GROUP BY term)
SELECT term, fs_logodds(in_first, in_second, first - in_first, second - in_second) AS score,
       in_first, in_second
FROM counts, sizes
ORDER BY abs(score) DESC, term
LIMIT ifnull(:limit, 20);
