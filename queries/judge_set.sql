-- What share of a feature set's top k terms are phrases? This is `fstore judge`.
-- Takes:   :set; :sizes, a JSON array of values of k, or NULL for the whole set
-- Returns: for each size, a row for each term length and one, of length NULL, for all. A length's
--          `penetration` is its share of the terms; in the NULL row it is the share of phrases.
WITH best AS (
  SELECT ifnull(size.value, (SELECT max(rank) FROM features WHERE feature_set = :set)) AS size,
         length, score, documents, categories
  FROM json_each(ifnull(:sizes, '[null]')) AS size
  JOIN features ON feature_set = :set AND rank <= ifnull(size.value, rank))
SELECT size, length, count(*) AS terms,
       1.0 * count(*) / sum(count(*)) OVER (PARTITION BY size) AS penetration,
       avg(score) AS mean_score, avg(documents) AS mean_documents, avg(categories) AS mean_categories
FROM best GROUP BY size, length
UNION ALL
SELECT size, NULL, count(*), avg(length > 1), avg(score), avg(documents), avg(categories)
FROM best GROUP BY size
ORDER BY size, length NULLS LAST;
