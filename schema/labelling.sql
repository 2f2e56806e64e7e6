CREATE TABLE label_steps (
  -- What changed some labels at one time: a command, a key press, or the SQL between two commands.
  id     INTEGER PRIMARY KEY AUTOINCREMENT,
  origin TEXT NOT NULL, -- file, terminal, rename, undo, ingest or sql
  source TEXT,          -- the file, the renames, or the step that was undone
  undone INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE label_changes (
  -- Read it through the view `label_history`. Labels are written as in the view `packed_labels`.
  step_id     INTEGER REFERENCES label_steps, -- NULL, like new_labels, until the next command
  document_id INTEGER NOT NULL,
  changed_at  TEXT NOT NULL DEFAULT (datetime('now')),
  old_labels  TEXT,
  new_labels  TEXT
);

CREATE TABLE label_renames (
  -- The pairs of each fstore label --rename, which later files follow.
  step_id  INTEGER NOT NULL REFERENCES label_steps,
  old_name TEXT NOT NULL,
  new_name TEXT NOT NULL,
  last_run INTEGER NOT NULL, -- models whose run has no higher id know the old name
  last_document INTEGER NOT NULL DEFAULT 0, -- documents with a higher id came after the rename
  last_run_at_undo INTEGER, -- once undone: runs after last_run, up to this id, know the new name
  PRIMARY KEY (step_id, old_name)
) WITHOUT ROWID;

CREATE TABLE label_picks (
  -- The documents that were offered for labelling.
  document_id INTEGER PRIMARY KEY,
  at_random   INTEGER NOT NULL -- if so it joins the split test once labelled, and otherwise train
);

CREATE TABLE curve_points (
  -- The last result of fstore curve. Read it through the view `learning_curve`.
  documents       INTEGER PRIMARY KEY, -- the number of training documents
  micro_f1        REAL NOT NULL,
  macro_f1        REAL NOT NULL,
  micro_gain_low  REAL, -- the 95% intervals of the gains over the point before
  micro_gain_high REAL,
  macro_gain_low  REAL,
  macro_gain_high REAL,
  trend           TEXT, -- rising, flat or unclear
  model           TEXT, -- whose options were used; NULL for the default options
  basis           TEXT NOT NULL,
  revision        INTEGER NOT NULL
);

CREATE INDEX label_changes_by_document ON label_changes (document_id, step_id);
CREATE INDEX label_changes_by_step ON label_changes (step_id);

CREATE VIEW packed_labels AS
-- A document's labels with char(31) between them: '' for an example of no category, and NULL if it
-- is not labelled. Triggers read this, and in SQLite 3.40 an untrusted trigger cannot use JSON.
SELECT d.id AS document_id, coalesce(
  (SELECT group_concat(category, char(31))
   FROM (SELECT category FROM labels WHERE document_id = d.id ORDER BY category)),
  iif(d.no_category, '', NULL)) AS labels
FROM documents AS d;

CREATE VIEW label_history AS
-- Every change of a stored document's labels. '[]' is no category, and NULL is not labelled.
-- An edit in SQL has no step until the next fstore command.
SELECT c.step_id AS step, c.changed_at, ifnull(s.origin, 'sql') AS origin, s.source,
       c.document_id, d.key,
       iif(c.old_labels = '', '[]', replace(c.old_labels, char(31), '|')) AS old_labels,
       iif(c.new_labels = '', '[]', replace(c.new_labels, char(31), '|')) AS new_labels,
       ifnull(s.undone, 0) AS undone, d.split,
       CASE p.at_random WHEN 1 THEN 'random' WHEN 0 THEN 'unsure' END AS chosen
FROM (SELECT step_id, document_id, changed_at, old_labels,
             iif(step_id IS NULL, (SELECT labels FROM packed_labels AS now
                                   WHERE now.document_id = label_changes.document_id),
                 new_labels) AS new_labels
      FROM label_changes) AS c
JOIN documents AS d ON d.id = c.document_id
LEFT JOIN label_steps AS s ON s.id = c.step_id
LEFT JOIN label_picks AS p ON p.document_id = c.document_id
WHERE c.old_labels IS NOT c.new_labels;

CREATE VIEW learning_curve AS
-- How the score grows with the training documents. Each gain is over the row before.
SELECT documents, micro_f1, macro_f1,
       micro_f1 - lag(micro_f1) OVER by_size AS micro_gain, micro_gain_low, micro_gain_high,
       macro_f1 - lag(macro_f1) OVER by_size AS macro_gain, macro_gain_low, macro_gain_high,
       trend, model, basis,
       revision <> (SELECT number FROM revision) OR EXISTS (SELECT 1 FROM edits) AS stale
FROM curve_points WINDOW by_size AS (ORDER BY documents);
