-- Format 1's metrics ignored labels of categories unseen in training. Format 2 counts misses.
UPDATE evaluations SET stale = 1 WHERE unseen_labels > 0;
