-- Which terms occur in the most training documents? This is `fstore top --by documents`, and needs
-- the extension.
-- Takes:   optionally :limit, :cutoff, :min_documents, :lengths, :fields, :analysis
-- Returns: term, score, documents; the score is the number of documents
SELECT term, CAST(documents AS REAL) AS score, documents
FROM fs_vocabulary(:analysis, :lengths, :fields)
WHERE documents >= max(ifnull(:min_documents, 1), ifnull(:cutoff, 1))
ORDER BY documents DESC, term
LIMIT ifnull(:limit, -1);
