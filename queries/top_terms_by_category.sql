-- Which terms score best in one category, or in each? This is `fstore top --category` and
-- `--per-category`, and needs the extension.
-- Takes:   :measure; :category, or NULL for each; optionally :leans, 'for' or 'against' to take
--          only the terms that are commoner or rarer inside; and the other options of top_terms.sql
-- Returns: term, score, documents, category, and the documents with the term that are in it
SELECT term, fs_measure(:measure, a, b, c, d) AS score, documents, category, a AS in_category
FROM fs_category_contenders(:analysis, :lengths, :fields, :measure, :limit, :cutoff, :min_documents,
                            :category, :leans)
ORDER BY category, score DESC, documents DESC, term;
