-- How is a term's novelty computed? This derives the scores of fs_novelty from the counts of
-- character windows, in editable SQL. It needs the extension, and an analysis in text order.
-- Plain SQL goes over every character, which takes about a second for 100,000 words.
-- Takes:   :category; optionally :length (1) and :limit (20)
-- Returns: term, score, and its occurrences in the category
-- Run:     fstore sql support.db novelty_in_sql category=billing length=2
WITH RECURSIVE
windows AS MATERIALIZED (
  SELECT characters, ci, c, bi, b FROM fs_windows WHERE category = (SELECT fs_category(:category))),
-- Each field of the category's training documents is one string: its stems, with spaces between.
words AS MATERIALIZED (
  SELECT m.document_id * 2 + field.key AS field, word.key AS position, s.stem,
         -- No window holds a line break, so this padding excludes windows past either end.
         substr(char(10, 10, 10, 10) || ifnull(lag(s.stem, 2) OVER line || ' ', '')
                                     || ifnull(lag(s.stem) OVER line || ' ', ''), -4) AS before,
         substr(ifnull(' ' || lead(s.stem) OVER line, '')
                || ifnull(' ' || lead(s.stem, 2) OVER line, ''), 1, 4) AS after
  FROM labels AS l
  CROSS JOIN documents AS d ON d.id = l.document_id AND d.split = 'train'
  CROSS JOIN packed_matrix AS m ON m.document_id = d.id AND m.analysis = 'default'
  CROSS JOIN json_each(json_array(m.title_stems, m.text_stems)) AS field
  CROSS JOIN json_each(field.value) AS word
  CROSS JOIN analysis_stems AS s ON s.analysis_id = m.analysis_id AND s.id = word.value
  WHERE l.category = (SELECT fs_category(:category))
  WINDOW line AS (PARTITION BY m.document_id, field.key ORDER BY word.key)),
backs (back) AS (SELECT 0 UNION ALL SELECT back + 1 FROM backs WHERE back + 1 < ifnull(:length, 1)),
-- An occurrence of a term, with the four characters on either side whose windows reach into it.
sightings AS MATERIALIZED (
  SELECT length(group_concat(stem, ' ')) AS width,
         max(iif(back = 0, before, '')) || group_concat(stem, ' ')
           || max(iif(back + 1 = ifnull(:length, 1), after, '')) AS context
  FROM (SELECT *, position - back AS start FROM words, backs ORDER BY field, start, back)
  GROUP BY field, start HAVING count(*) = ifnull(:length, 1)),
places (place) AS (
  SELECT 1 UNION ALL SELECT place + 1 FROM places WHERE place < (SELECT max(width) FROM sightings)),
-- How much of its Ψ the window at each start of a context gives to the term's characters.
shares AS MATERIALIZED (
  SELECT width, place + 4 - weight.key AS start, sum(weight.value) AS share
  FROM (SELECT DISTINCT width FROM sightings)
  JOIN places ON place <= width
  JOIN json_each('[0.05, 0.15, 0.60, 0.15, 0.05]') AS weight
  GROUP BY 1, 2),
contexts AS (
  SELECT substr(context, 5, width) AS term, times,
         total(share * fs_g2(ci, c, bi, b)) / width AS score
  FROM (SELECT context, width, count(*) AS times FROM sightings GROUP BY context, width)
  CROSS JOIN shares USING (width)
  LEFT JOIN windows ON characters = substr(context, start, 5)
  GROUP BY context, width)
SELECT term, sum(score * times) / sum(times) AS score, sum(times) AS occurrences
FROM contexts
GROUP BY term
ORDER BY 2 DESC, term
LIMIT ifnull(:limit, 20);
