-- How does a term's share of the documents move over time? It needs the extension.
-- Takes:   :term, as typed or in stems; optionally :by (month), which may be day or week;
--          :column, the date's name in meta (date); and :order, day-first or month-first, for a
--          column that does not show how to read 1/2/2025.
-- Returns: the period, in the column `month` whatever its length; its documents, those with the
--          term, and their share. Documents with no date are counted in separate rows.
-- Run:     fstore sql support.db term_trend term=refund by=week
SELECT coalesce(fs_period(meta, ifnull(:column, 'date'), :by, :order),
                (SELECT 'not a date like 2025-01-31' FROM json_each(meta)
                 WHERE key = ifnull(:column, 'date') COLLATE NOCASE AND value <> ''),
                'nothing in the column ' || ifnull(:column, 'date')) AS month,
       count(*) AS documents, sum(has_term) AS with_term, avg(has_term) AS share
FROM (SELECT meta, id IN (SELECT document_id FROM fs_occurrences(fs_term(:term))) AS has_term
      FROM documents)
GROUP BY month
ORDER BY month;
