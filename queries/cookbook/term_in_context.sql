-- How is a term used, and under which labels? It needs the extension.
-- Takes:   :term, as typed or in stems; optionally :limit (20)
-- Returns: document_id, its labels, and the sentence with the term in brackets
-- Run:     fstore sql support.db term_in_context term=refund
SELECT k.document_id,
       (SELECT group_concat(category, '|') FROM labels WHERE document_id = k.document_id) AS labels,
       trim(before || ' [' || wording || '] ' || after) AS sentence
FROM fs_kwic(fs_term(:term), 'default', 60) AS k
LIMIT ifnull(:limit, 20);
