-- Format 1 left labels of categories that a model lacks out of its figures. They are misses now.
UPDATE evaluations SET stale = 1 WHERE unseen_labels > 0;
