-- Which columns has eval --group given a model's figures by?
-- Takes:   :model
SELECT DISTINCT grouped_by FROM slice_metrics
WHERE model = :model AND grouped_by IS NOT NULL ORDER BY grouped_by;
