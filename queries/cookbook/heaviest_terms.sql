-- Which terms weigh most for a category in a linear model, and most against? It needs the extension.
-- Takes:   :category; optionally :model (default) and :limit (10), the terms on each side
-- Returns: term, the field that it is counted in, and its weight
-- Run:     fstore sql support.db heaviest_terms category=fault
SELECT term, field, weight
FROM (SELECT *, row_number() OVER (PARTITION BY weight > 0 ORDER BY abs(weight) DESC, term) AS rank
      FROM fs_weights(ifnull(:model, 'default'))
      WHERE category = (SELECT fs_category(:category, ifnull(:model, 'default')))
        AND term IS NOT NULL AND analysis NOT GLOB '*+subwords')
WHERE rank <= ifnull(:limit, 10)
ORDER BY weight DESC, term;
