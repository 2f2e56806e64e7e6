CREATE TABLE fold_evaluations (
  -- The folds behind a cross-validated row of `evaluations`. Read them through `fold_metrics`.
  evaluation_id      INTEGER NOT NULL REFERENCES evaluations ON DELETE CASCADE,
  repeat             INTEGER NOT NULL, -- both from 1
  fold               INTEGER NOT NULL,
  training_documents INTEGER NOT NULL,
  documents          INTEGER NOT NULL,
  micro_f1           REAL NOT NULL,
  macro_f1           REAL NOT NULL,
  micro_breakeven    REAL NOT NULL,
  accuracy           REAL NOT NULL,
  micro_precision    REAL NOT NULL,
  micro_recall       REAL NOT NULL,
  macro_precision    REAL NOT NULL,
  macro_recall       REAL NOT NULL,
  macro_f1_present   REAL NOT NULL,
  paper_macro_f1     REAL NOT NULL,
  macro_breakeven    REAL NOT NULL,
  precision_at_1     REAL NOT NULL,
  precision_at_3     REAL NOT NULL,
  precision_at_5     REAL NOT NULL,
  PRIMARY KEY (evaluation_id, repeat, fold)
) WITHOUT ROWID;

CREATE TABLE fold_spreads (
  -- Each metric over those folds. It is stored, because some builds of SQLite lack sqrt.
  evaluation_id INTEGER NOT NULL REFERENCES evaluations ON DELETE CASCADE,
  metric        TEXT NOT NULL,
  mean          REAL NOT NULL,
  sd            REAL NOT NULL, -- the sample standard deviation
  PRIMARY KEY (evaluation_id, metric)
) WITHOUT ROWID;

CREATE TABLE fold_documents (
  -- Out-of-fold predictions. Read them through `fold_predictions`.
  evaluation_id INTEGER NOT NULL REFERENCES evaluations ON DELETE CASCADE,
  repeat        INTEGER NOT NULL,
  fold          INTEGER NOT NULL,
  document_id   INTEGER NOT NULL,
  best          TEXT NOT NULL,    -- the category ranked first, assigned or not
  score         REAL NOT NULL,    -- of that category
  probability   REAL,
  labels        TEXT NOT NULL,    -- JSON array of those assigned, best first
  correct       INTEGER NOT NULL, -- whether they were exactly the true ones
  PRIMARY KEY (evaluation_id, repeat, document_id)
) WITHOUT ROWID;
