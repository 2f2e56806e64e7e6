-- A run's command must reproduce its analysis, so spell out the defaults of format 1.
UPDATE runs
SET options = json_set(options, '$.casing', 'standard', '$.segmentation', 'raw', '$.symbols', 'drop'),
    command = command || ' --casing standard --segmentation raw --symbols drop'
WHERE kind = 'analysis';
