-- How did the categories' shares move in one check?
-- Takes:   :check
-- Returns: those that moved beyond chance first, and then the largest changes
SELECT category, training_share, batch_share, printf('%+.1f', 100 * change) AS points,
       nullif(moved, 0) AS moved
FROM drift_shares WHERE check_id = :check ORDER BY drift_shares.moved DESC, abs(change) DESC, category;
