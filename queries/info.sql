-- What does the store hold? This is `fstore info`.
-- Takes:   optionally :stale_models, a JSON array of stale models, as when extra features changed
-- Returns: a row for each split, analysis, feature set and model. `stale` marks what is older than
--          the data that it was made from.
SELECT 'split' AS kind, split AS name, count(*) AS size, 'documents' AS unit, NULL AS stale, NULL AS detail
FROM documents GROUP BY split
UNION ALL
SELECT 'labels', NULL, count(DISTINCT category), 'categories', NULL, count(*) || ' labels' FROM labels
UNION ALL
SELECT 'analysis', a.name, (SELECT count(*) FROM analysis_stems WHERE analysis_id = a.id), 'stems', 0,
       printf('%s, stemmer %s, n-grams up to %d in %s order, %s', settings ->> 'tokens',
              settings ->> 'stemmer', ngrams, settings ->> 'order',
              iif(settings ->> 'stopwords' = '', 'no stop list', 'with a stop list'))
FROM analyses AS a
UNION ALL
SELECT r.kind, s.name, (SELECT count(*) FROM feature_terms WHERE set_id = s.id), 'features', r.stale,
       coalesce('union of ' || (options ->> 'union'), 'from ' || (options ->> 'query'), 'by ' || (options ->> 'by'))
         || ifnull(', target ' || (options ->> 'target'), '') || ifnull(', where ' || (options ->> 'where'), '')
FROM feature_sets AS s JOIN runs AS r ON r.kind = 'feature set' AND r.name = s.name
UNION ALL
SELECT r.kind, m.name, m.features, 'features',
       r.stale OR m.name IN (SELECT value FROM json_each(:stale_models)),
       m.learner || iif(m.layout IS NULL, ', figures only', '')
         || ifnull(', target ' || (options ->> 'target'), '') || ifnull(', where ' || (options ->> 'where'), '')
         || ifnull(
         (SELECT printf(', test micro-F1 %.4f%s', micro_f1, iif(stale, ' (the split has changed since)', ''))
          FROM metrics WHERE model = m.name AND split = 'test'), '')
FROM models AS m JOIN runs AS r ON r.kind = 'model' AND r.name = m.name;
