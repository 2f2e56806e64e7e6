-- Which terms add the most, given the terms ranked above, for one category or for each? This is
-- `fstore top --by conditional` with `--category` or `--per-category`, and needs the extension.
-- Takes:   :category, or NULL for each; and the options of top_conditional.sql
-- Returns: term, its gain, documents, category
SELECT term, score, documents, category
FROM fs_category_conditional(:analysis, :lengths, :fields, :limit, :cutoff, :min_documents, :category)
ORDER BY category, rank;
