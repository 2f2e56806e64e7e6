-- Which labels go together? It needs the extension, and gives no rows for single-label data.
-- Takes:   optionally :min_documents (5) and :limit (20)
-- Returns: the two categories, the documents that have both, and their NPMI among labelled documents
-- Run:     fstore sql support.db labels_together
WITH sizes AS MATERIALIZED (
  SELECT category, count(*) AS size FROM labels GROUP BY category),
pairs AS (
  SELECT x.category AS first, y.category AS second, count(*) AS together
  FROM labels AS x JOIN labels AS y ON y.document_id = x.document_id AND y.category > x.category
  GROUP BY 1, 2 HAVING together >= ifnull(:min_documents, 5))
SELECT first, second, together AS documents,
       fs_npmi(together, x.size - together, y.size - together,
               (SELECT count(DISTINCT document_id) FROM labels) - x.size - y.size + together) AS npmi
FROM pairs JOIN sizes AS x ON x.category = first JOIN sizes AS y ON y.category = second
ORDER BY npmi DESC, documents DESC, first, second
LIMIT ifnull(:limit, 20);
