-- What does the document-term matrix hold, from one document on? Used to fit and to predict.
-- Takes:   :first, a document's id; :analysis_id
-- Returns: a row per document, with the ids of its stems in text order
SELECT document_id, title_stems, text_stems, checksum
FROM packed_matrix
WHERE document_id >= :first AND analysis_id = :analysis_id
ORDER BY document_id;
