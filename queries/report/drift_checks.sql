-- What did fstore drift find for a model?
-- Takes:   :model
-- Returns: the last 100 checks, the latest first, each with the number of checks in all
SELECT check_id, source, substr(replace(checked_at, 'T', ' '), 1, 16) AS checked, texts, summary,
       usual_accuracy, expected_accuracy, accuracy_if_groups_fit, nullif(drift, 0) AS drift,
       nullif(stale, 0) AS stale, count(*) OVER () AS checks
FROM drift_checks WHERE model = :model ORDER BY check_id DESC LIMIT 100;
