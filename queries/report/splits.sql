-- How many documents does each split have?
-- Returns: split, documents; train and test first
SELECT split, count(*) AS documents FROM documents
GROUP BY split ORDER BY split <> 'train', split <> 'test', split;
