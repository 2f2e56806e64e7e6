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
