-- Which word pairs are collocations? It needs the extension, and an analysis in text order.
-- Takes:   optionally :min_documents (10) and :limit (20)
-- Returns: term, its wording, its training documents, and its NPMI, which is 1 if neither word is
--          ever seen without the other. A word or a pair counts once per document.
-- Run:     fstore sql support.db collocations min_documents=3
WITH words AS MATERIALIZED (
  SELECT term, documents FROM fs_vocabulary('default', 1)),
pairs AS (
  SELECT pair.term, pair.documents AS together, first.documents AS first, second.documents AS second
  FROM fs_vocabulary('default', 2) AS pair
  CROSS JOIN words AS first ON first.term = substr(pair.term, 1, instr(pair.term, ' ') - 1)
  CROSS JOIN words AS second ON second.term = substr(pair.term, instr(pair.term, ' ') + 1)
  WHERE pair.documents >= ifnull(:min_documents, 10))
SELECT term, fs_wording(term) AS wording, documents, npmi
FROM (SELECT term, together AS documents,
             fs_npmi(together, first - together, second - together,
                     max(0, (SELECT sum(documents) FROM words) - first - second + together)) AS npmi
      FROM pairs
      ORDER BY npmi DESC, documents DESC, term
      LIMIT ifnull(:limit, 20));
