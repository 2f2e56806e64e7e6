-- Which terms does novelty select for one category, or for each? Terms that reach the threshold
-- come first, then as many that indicate the other documents. It needs the extension.
-- Takes:   :category, or NULL for each; optionally :most, :min_documents, :lengths, :fields,
--          :window, :analysis
-- Returns: term, score, documents, category, and whether the term indicates the category
SELECT term, score, documents, category, inside
FROM fs_novelty(:analysis, :lengths, :fields, :window, :most, NULL, :min_documents, :category)
WHERE selected = 1
ORDER BY category, inside DESC, score DESC, documents DESC, term;
