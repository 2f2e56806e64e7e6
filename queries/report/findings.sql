-- What did one kind of audit find?
-- Takes:   :kind; :ids, a JSON array of the documents to look among, or NULL for all
-- Returns: the first 50 findings, each with the number of findings in all
SELECT document_id, ifnull(key, '' || document_id) AS key, score, label, suggested, phrases,
       finding IN ('wrong', 'missing') AS is_doubt,
       iif(finding IN ('wrong', 'missing', 'unsure'), NULL, finding) AS finding,
       (SELECT key FROM documents WHERE id = other_id) AS original,
       iif(length(whole) > 160, substr(whole, 1, 160) || '…', whole) AS text,
       count(*) OVER () AS found
FROM (SELECT *, trim(printf('%s %s', title, text)) AS whole FROM audit WHERE kind = :kind)
WHERE :ids IS NULL OR document_id IN (SELECT value FROM json_each(:ids))
ORDER BY rank LIMIT 50;
