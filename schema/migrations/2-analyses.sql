-- A run's command makes the same analysis again, so it must name the behaviour of format 1.
UPDATE runs
SET options = json_set(options, '$.casing', 'standard', '$.segmentation', 'raw', '$.symbols', 'drop'),
    command = command || ' --casing standard --segmentation raw --symbols drop'
WHERE kind = 'analysis';
