-- How does a term's share of the documents move from month to month? It needs the extension.
-- Takes:   :term, as typed or in stems; optionally :column, the date's name in meta (date).
--          A date starts with its year, as 2025-01-31 or 2025/1/31, or is like 31-Jan-2025.
--          Other dates are counted in separate rows, since 1/2/2025 is ambiguous.
-- Returns: month, its documents, those with the term, and their share
-- Run:     fstore sql support.db term_trend term=refund
WITH dated AS MATERIALIZED (
  SELECT id, (SELECT replace(replace(replace(upper(trim(value)), '/', '-'), '.', '-'), ' ', '-')
              FROM json_each(meta) WHERE key = ifnull(:column, 'date') COLLATE NOCASE) AS date
  FROM documents),
parts AS (
  SELECT id, date, substr(date, instr(date, '-') + 1) AS rest FROM dated),
numbered AS (
  SELECT id, date,
         iif(rest GLOB '[A-Z]*', substr(rest, instr(rest, '-') + 1, 5), substr(date, 1, 5)) AS year,
         iif(rest GLOB '[A-Z]*',
             instr('   JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC', substr(rest, 1, 3)) / 4,
             CAST(rest AS INTEGER)) AS number
  FROM parts)
SELECT CASE WHEN ifnull(date, '') = '' THEN 'nothing in the column ' || ifnull(:column, 'date')
            WHEN year || '-' GLOB '[0-9][0-9][0-9][0-9]-*' AND number BETWEEN 1 AND 12
              THEN printf('%.4s-%02d', year, number)
            ELSE 'not a date like 2025-01-31' END AS month,
       count(*) AS documents, sum(has_term) AS with_term, avg(has_term) AS share
FROM (SELECT *, id IN (SELECT document_id FROM fs_occurrences(fs_term(:term))) AS has_term
      FROM numbered)
GROUP BY month
ORDER BY month;
