-- Which phrases set a category apart? It needs the extension.
-- Takes:   :category; optionally :lengths (2-3) and :limit (20)
-- Returns: term, its commonest wording, its log odds as a z-score, and its training documents
--          inside and outside the category
-- Run:     fstore sql support.db distinctive_phrases category=billing
SELECT term, fs_wording(term) AS wording, score, inside, outside
FROM (SELECT term, fs_logodds(a, b, c, d) AS score, a AS inside, b AS outside
      FROM fs_category_contenders('default', ifnull(:lengths, '2-3'), NULL, 'logodds',
                                  ifnull(:limit, 20), NULL, 2, :category)
      ORDER BY score DESC, documents DESC, term
      LIMIT ifnull(:limit, 20));
