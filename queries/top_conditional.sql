-- Which terms add the most, given the terms ranked above? This is `fstore top --by conditional`,
-- and needs the extension.
-- Takes:   optionally :limit, :cutoff, :min_documents, :lengths, :fields, :analysis
-- Returns: term, its gain, documents, a NULL category, and the category that the term helps most
SELECT term, score, documents, NULL AS category, category AS serves
FROM fs_conditional(:analysis, :lengths, :fields, :limit, :cutoff, :min_documents)
ORDER BY rank;
