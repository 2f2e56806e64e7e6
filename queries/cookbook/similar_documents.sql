-- Which documents are most like this one? It needs the extension, and no model.
-- Takes:   :document, an id of the table documents; optionally :limit (10)
-- Returns: document_id, the tf-idf-weighted share of :document's top 25 words that it contains,
--          and its opening text; ties go to the shorter document
-- Run:     fstore sql support.db similar_documents document=3
WITH discriminative AS MATERIALIZED (
  SELECT word.term, (1 + ln(word.count)) *
         ln((SELECT count(*) + 1.0 FROM documents WHERE split = 'train') / known.documents) AS weight
  FROM documents AS d
  CROSS JOIN fs_terms(ifnull(d.title, '') || ' ' || ifnull(d.text, '')) AS word
  CROSS JOIN fs_vocabulary('default', 1) AS known ON known.term = word.term
  WHERE d.id = :document AND word.length = 1 AND word.term NOT GLOB '[0-9<]*'
  ORDER BY weight DESC, word.term
  LIMIT 25),
scored AS (
  SELECT document_id, sum(weight) / (SELECT sum(weight) FROM discriminative) AS similarity
  FROM (SELECT DISTINCT o.document_id, t.term, t.weight
        FROM discriminative AS t CROSS JOIN fs_occurrences(t.term) AS o)
  WHERE document_id <> :document
  GROUP BY document_id)
SELECT document_id, similarity, substr(coalesce(nullif(title, ''), text), 1, 70) AS start
FROM scored CROSS JOIN documents ON id = document_id
ORDER BY similarity DESC, length(text), document_id
LIMIT ifnull(:limit, 10);
