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

CREATE INDEX drift_run_texts_by_hash ON drift_run_texts (copy_hash);

CREATE VIEW drift_checks AS
-- `latest` marks each model's last check. `stale` marks a check of a model since trained again.
SELECT id AS check_id, model, source, checked_at, drift, summary, texts, new_texts, reference_texts,
       usual_accuracy, expected_accuracy, accuracy_if_groups_fit, grouped_share, grouped_p,
       unfamiliar_share, unfamiliar_p, moved_share, moved_p,
       id = (SELECT max(id) FROM drift_runs WHERE model = r.model) AS latest,
       model_id NOT IN (SELECT id FROM models) AS stale
FROM drift_runs AS r;

CREATE VIEW drift_shares AS
-- The share of the texts that are given each category. `moved` marks a change beyond chance.
SELECT s.check_id, r.model, category, training_share, batch_share,
       batch_share - training_share AS change, p, moved
FROM drift_run_shares AS s JOIN drift_runs AS r ON r.id = s.check_id;

CREATE VIEW drift_groups AS
-- The groups of texts that fit no category, from each model's latest check.
SELECT g.check_id, r.model, g.number AS group_number, g.texts, g.texts * 1.0 / r.texts AS share,
       g.phrases, g.nearest, g.p,
       (SELECT json_group_array(example) FROM (
          SELECT example FROM drift_run_texts WHERE group_id = g.id AND example NOT NULL
          ORDER BY rank)) AS examples
FROM drift_run_groups AS g JOIN drift_runs AS r ON r.id = g.check_id;

CREATE VIEW drift_texts AS
-- The members of those groups.
SELECT g.check_id, r.model, g.number AS group_number, t.rank, t.key, t.document_id, t.example
FROM drift_run_texts AS t
JOIN drift_run_groups AS g ON g.id = t.group_id
JOIN drift_runs AS r ON r.id = g.check_id;
