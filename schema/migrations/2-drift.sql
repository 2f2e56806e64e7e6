CREATE TABLE drift_runs (
  -- Every check of fstore drift. Read them through the view `drift_checks`.
  id                     INTEGER PRIMARY KEY AUTOINCREMENT,
  model                  TEXT NOT NULL,    -- by name, so that the history outlives a retraining
  model_id               INTEGER NOT NULL, -- as it was then
  source                 TEXT NOT NULL,    -- the files, or the condition on stored documents
  checked_at             TEXT NOT NULL,    -- UTC
  drift                  INTEGER NOT NULL,
  summary                TEXT NOT NULL,
  texts                  INTEGER NOT NULL,
  new_texts              INTEGER NOT NULL, -- distinct, and not copies of training texts
  reference_texts        INTEGER NOT NULL, -- the held-out training texts that they are tested against
  usual_accuracy         REAL NOT NULL,
  expected_accuracy      REAL NOT NULL,
  accuracy_if_groups_fit REAL NOT NULL,
  grouped_share          REAL NOT NULL,
  grouped_p              REAL NOT NULL,
  unfamiliar_share       REAL NOT NULL,
  unfamiliar_p           REAL NOT NULL,
  moved_share            REAL NOT NULL,
  moved_p                REAL NOT NULL
);

CREATE TABLE drift_run_shares (
  check_id       INTEGER NOT NULL REFERENCES drift_runs ON DELETE CASCADE,
  category       TEXT NOT NULL,
  training_share REAL NOT NULL,
  batch_share    REAL NOT NULL,
  p              REAL NOT NULL,
  moved          INTEGER NOT NULL,
  PRIMARY KEY (check_id, category)
) WITHOUT ROWID;

CREATE TABLE drift_run_groups (
  -- Only each model's latest check keeps its groups.
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  check_id INTEGER NOT NULL REFERENCES drift_runs ON DELETE CASCADE,
  number   INTEGER NOT NULL, -- from 1, the largest first
  texts    INTEGER NOT NULL,
  phrases  TEXT NOT NULL,    -- JSON array
  nearest  TEXT NOT NULL,
  p        REAL NOT NULL
);

CREATE TABLE drift_run_texts (
  -- The members of each group. Only the examples have their text here.
  group_id    INTEGER NOT NULL REFERENCES drift_run_groups ON DELETE CASCADE,
  rank        INTEGER NOT NULL, -- from 1, the most typical first
  key         TEXT NOT NULL,    -- the text's id, or else its number in the batch
  document_id INTEGER,          -- NULL for a text from a file
  copy_hash   INTEGER NOT NULL, -- as in `documents`, so that a deleted text is recognised
  example     TEXT,
  PRIMARY KEY (group_id, rank)
) WITHOUT ROWID;
