-- Which categories does a term point to? It needs the extension.
-- Takes:   :term, as typed or in stems; optionally :limit (20)
-- Returns: category, its training documents with the term, their share of the term's documents
--          and of the category's, and chi2
-- Run:     fstore sql support.db term_categories term=card
SELECT category, a AS documents, 1.0 * a / (a + b) AS precision, fs_df(a, b, c, d) AS recall,
       fs_chi2(a, b, c, d) AS chi2
FROM fs_contingency('default', '1-32')
WHERE term = (SELECT fs_term(:term)) AND a > 0
ORDER BY a DESC, category
LIMIT ifnull(:limit, 20);
