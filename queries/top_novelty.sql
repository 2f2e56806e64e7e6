-- Which terms are the most novel in one category, or in each? This is `fstore top --by novelty`,
-- and needs the extension.
-- Takes:   :limit; :category, or NULL for each; optionally :cutoff, :min_documents, :lengths,
--          :fields, :window, :analysis
-- Returns: term, score, documents, category, its occurrences there, and its length's threshold
SELECT term, score, documents, category, occurrences, cutoff
FROM (SELECT *, row_number() OVER (PARTITION BY category ORDER BY score DESC, documents DESC, term) AS rank
      FROM fs_novelty(:analysis, :lengths, :fields, :window, 0, ifnull(:limit, 1e15), :min_documents,
                      :category))
WHERE rank <= ifnull(:limit, rank) AND score >= ifnull(:cutoff, score)
ORDER BY category, rank;
