CREATE TABLE slices (
  -- Each --where and --target that a run or an audit uses. Either may be NULL.
  id        INTEGER PRIMARY KEY AUTOINCREMENT,
  condition TEXT,
  target    TEXT
);

CREATE TABLE slice_documents (
  -- The documents of a slice, as of the last fstore command. Read them through `model_documents`.
  slice_id    INTEGER NOT NULL REFERENCES slices ON DELETE CASCADE,
  document_id INTEGER NOT NULL,
  text_hash   INTEGER NOT NULL,
  split       TEXT NOT NULL,
  categories  TEXT NOT NULL, -- JSON array
  PRIMARY KEY (slice_id, document_id)
) WITHOUT ROWID;

CREATE TABLE slice_evaluations (
  -- The figures of eval with --group, --where or --target. Read them through `slice_metrics`.
  model_id          INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
  split             TEXT NOT NULL,
  condition         TEXT,
  target            TEXT,
  grouped_by        TEXT,
  value             TEXT,             -- NULL for the documents that have none, or with no --group
  documents         INTEGER NOT NULL,
  micro_f1          REAL NOT NULL,
  micro_f1_low      REAL NOT NULL,
  micro_f1_high     REAL NOT NULL,
  baseline_micro_f1 REAL NOT NULL,
  macro_f1          REAL NOT NULL,
  accuracy          REAL NOT NULL,
  revision          INTEGER NOT NULL  -- of the documents that were scored
);

ALTER TABLE audit_runs ADD COLUMN slice_id INTEGER;
