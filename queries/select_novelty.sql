-- Which terms does novelty select for any category? This is the universal set of
-- `fstore select --by novelty`, and needs the extension.
-- Takes:   optionally :limit, :cutoff, :most, :min_documents, :lengths, :fields, :window, :analysis
-- Returns: term, its highest score, documents
SELECT term, max(score) AS score, documents
FROM fs_novelty(:analysis, :lengths, :fields, :window, :most, NULL, :min_documents)
WHERE selected = 1 AND score >= ifnull(:cutoff, score)
GROUP BY term
ORDER BY score DESC, documents DESC, term
LIMIT ifnull(:limit, -1);
