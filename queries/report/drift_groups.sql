-- Which groups of texts fitted no category in one check?
-- Takes:   :check
SELECT texts, share, nearest, phrases AS phrases_json, examples AS examples_json
FROM drift_groups WHERE check_id = :check ORDER BY group_number;
