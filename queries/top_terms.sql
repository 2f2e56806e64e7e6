-- Which terms score best over all categories? This is `fstore top`, and needs the extension.
-- Takes:   :measure, a name such as 'chi2' or an expression over a, b, c, d; :combine, 'avg', 'max'
--          or 'sum'; optionally :limit, :cutoff, :min_documents, :lengths, :fields, :analysis
-- Returns: term, score, documents; ties go to the term in more documents, then to byte order
--
-- fs_contenders is fs_contingency without the terms that cannot reach the top k. With
-- fs_contingency(:analysis, :lengths, :fields) in its place, the same scores come out, more slowly.
SELECT term,
       ifnull(max(value) FILTER (WHERE :combine = 'max'),
              sum(value * iif(:combine = 'avg', share, 1)) FILTER (WHERE :combine <> 'max')) AS score,
       documents
FROM (SELECT *, fs_measure(:measure, a, b, c, d) AS value
      FROM fs_contenders(:analysis, :lengths, :fields, :measure, :limit, :cutoff, :min_documents, :combine))
GROUP BY term
ORDER BY score DESC, documents DESC, term
LIMIT ifnull(:limit, -1);
