CREATE TABLE documents (
  -- The collection. Write to it freely: the next fstore command brings the rest up to date.
  id              INTEGER PRIMARY KEY AUTOINCREMENT,
  key             TEXT UNIQUE,       -- the file's own id, or a hash of the row and a repeat number
  split           TEXT,              -- train, test, unlabelled or any name; if NULL, fstore picks
  automatic_split INTEGER NOT NULL DEFAULT 0, -- whether the split was chosen by a hash of the text
  awaited_split   TEXT,              -- while unlabelled: the split to join once it has a label
  no_category     INTEGER NOT NULL DEFAULT 0, -- 1 if it is an example of none of the categories
  text_hash       INTEGER,           -- hash of the exact title and text
  copy_hash       INTEGER,           -- the same hash, ignoring case, spacing, punctuation and Unicode form
  source          TEXT,              -- the file that it came from
  digest          INTEGER,           -- hash of the row that it was last ingested from
  earlier_digests TEXT,              -- hashes of earlier such rows, separated by spaces
  labels_digest   INTEGER,           -- hash of the labels that a file last gave it
  meta            TEXT,              -- the file's other columns, as a JSON object
  title           TEXT DEFAULT '',
  text            TEXT DEFAULT ''    -- last, so that reading other columns need not skip over it
);

CREATE INDEX documents_by_split ON documents (split, id, text_hash, copy_hash);
CREATE INDEX documents_by_copy ON documents (copy_hash);

CREATE TABLE labels (
  -- One row per label of a document. Write to it freely.
  document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE ON UPDATE CASCADE,
  category    TEXT NOT NULL,
  PRIMARY KEY (document_id, category)
) WITHOUT ROWID;

CREATE INDEX labels_by_category ON labels (category);

CREATE TABLE meta_columns (
  -- The type that ingest gives each column of documents.meta.
  name TEXT PRIMARY KEY,
  type TEXT NOT NULL -- number, text, or unknown until a value of either type is seen
) WITHOUT ROWID;

CREATE TABLE removals (
  -- Salted hashes of documents deleted by fstore remove, so that ingest does not add them again.
  hash INTEGER PRIMARY KEY
);

CREATE TABLE removal_salt (
  -- One random number, drawn at the first removal.
  salt INTEGER NOT NULL
);

CREATE TABLE edits (
  -- What has changed in documents and labels since the last fstore command. Filled by triggers.
  document_id INTEGER NOT NULL,
  changed     TEXT NOT NULL CHECK (changed IN ('text', 'split', 'labels', 'meta')),
  old_split   TEXT,
  token       INTEGER NOT NULL DEFAULT (random()), -- tells this edit from a rolled-back one
  old_copy_hash INTEGER -- of a text that was deleted or rewritten, if it is known
);

CREATE INDEX edits_by_document ON edits (document_id, changed);

CREATE TABLE conflicts (
  -- The documents that conflict with the latest INSERT. They become edits only if it succeeds.
  document_id INTEGER NOT NULL,
  old_split   TEXT,
  old_copy_hash INTEGER
);

CREATE TABLE revision (
  -- One row, which increases with every ingest or refresh that changes documents. The step is
  -- random, so that a rolled-back change, or a change to a copy, does not give the same number.
  number INTEGER NOT NULL
);

INSERT INTO revision VALUES (0);

CREATE TABLE store_format (
  -- One row, which repeats PRAGMA user_version, because a dump of the store leaves that out.
  number INTEGER NOT NULL
);

INSERT INTO store_format VALUES (2);

CREATE TABLE column_names (
  -- The column names that ingest has used. A later file with the same columns needs no options.
  option TEXT NOT NULL, -- text, title, label or id
  value  TEXT NOT NULL, -- as the option takes it; the row with the highest rowid is tried first
  UNIQUE (option, value)
);

CREATE TABLE runs (
  -- How each analysis, feature set and model was made.
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  kind        TEXT NOT NULL,
  name        TEXT NOT NULL,
  options     TEXT NOT NULL,    -- JSON object, with the defaults written out
  seed        INTEGER NOT NULL,
  versions    TEXT NOT NULL,    -- JSON object: fstore, sqlite, stemmer, icu
  data_digest TEXT NOT NULL,    -- hash of the texts and labels that it was made from
  seconds     REAL NOT NULL,
  command     TEXT NOT NULL,    -- the command that reproduces it
  search      TEXT,             -- JSON array of the candidates that train --tune tried
  finished_at TEXT NOT NULL DEFAULT (datetime('now')),
  stale       INTEGER NOT NULL DEFAULT 0, -- whether its documents or inputs have changed since
  UNIQUE (kind, name)
);

CREATE TABLE run_inputs (
  -- What a run was made from: a split of the store or a slice, an analysis, a feature set or a view.
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  kind   TEXT NOT NULL,
  name   TEXT NOT NULL,
  digest TEXT, -- hash of a view's rows, which can change even if no document is edited
  PRIMARY KEY (run_id, kind, name)
) WITHOUT ROWID;

CREATE TABLE analyses (
  -- Named, immutable settings for tokenising text into terms.
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  name     TEXT NOT NULL UNIQUE,
  ngrams   INTEGER NOT NULL, -- `ngrams` and `sorted` are copied from `settings`, for the views
  sorted   INTEGER NOT NULL,
  settings TEXT NOT NULL,    -- JSON object, the stop list included
  checksum INTEGER NOT NULL DEFAULT 0 -- XOR of the hashes of all its (id, stem) pairs
);

CREATE TABLE analysis_stems (
  -- Each analysis numbers its stems from 0, in order of first appearance.
  analysis_id INTEGER NOT NULL REFERENCES analyses ON DELETE CASCADE,
  id          INTEGER NOT NULL,
  stem        TEXT NOT NULL,
  recent      INTEGER NOT NULL DEFAULT 0 CHECK (recent BETWEEN 0 AND 1),
  -- Recent stems are adjacent in analysis_stems_by_stem, so adding a few rewrites few pages.
  PRIMARY KEY (analysis_id, id)
) WITHOUT ROWID;

CREATE INDEX analysis_stems_by_stem ON analysis_stems (analysis_id, recent, stem);

CREATE TABLE packed_occurrences (
  -- A document's stem ids in text order. Any n consecutive ids are an occurrence of an n-gram.
  analysis_id INTEGER NOT NULL REFERENCES analyses ON DELETE CASCADE,
  document_id INTEGER NOT NULL,
  checksum    INTEGER NOT NULL, -- XXH3 of both arrays and the document's id
  title_stems TEXT NOT NULL,    -- JSON array of stem ids, in text order
  text_stems  TEXT NOT NULL,
  UNIQUE (analysis_id, document_id)
);

CREATE TABLE encoders (
  -- The pretrained encoder that fstore embed uses. Deleting its row deletes its vectors.
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  name       TEXT NOT NULL UNIQUE, -- on the Hugging Face hub, or a folder's absolute path
  prompt     TEXT NOT NULL,        -- that goes before every text
  hash       INTEGER NOT NULL,     -- of its files and the prompt
  dimensions INTEGER NOT NULL,
  old_names  TEXT NOT NULL DEFAULT '[]' -- JSON: where its folder was before it moved
);

CREATE TABLE document_vectors (
  -- Read them through the view `embeddings`.
  document_id INTEGER NOT NULL,
  encoder_id  INTEGER NOT NULL REFERENCES encoders ON DELETE CASCADE,
  checksum    INTEGER NOT NULL, -- XXH3 of the vector, the text's hash and the encoder's hash
  vector      BLOB NOT NULL,
  UNIQUE (document_id, encoder_id)
);

CREATE TABLE feature_sets (
  -- Named selections of terms. The table `runs` says how each was selected.
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  name         TEXT NOT NULL UNIQUE,
  analysis_id  INTEGER NOT NULL REFERENCES analyses,
  shortest     INTEGER NOT NULL, -- the range of its terms' lengths, in stems
  longest      INTEGER NOT NULL
);

CREATE TABLE feature_terms (
  -- The features of each set, which are the columns of its matrix.
  set_id     INTEGER NOT NULL REFERENCES feature_sets ON DELETE CASCADE,
  term       TEXT NOT NULL,
  field      TEXT NOT NULL CHECK (field IN ('title', 'text', 'title,text')), -- where it is counted
  feature_id INTEGER NOT NULL,
  length     INTEGER NOT NULL,
  documents  INTEGER NOT NULL, -- training documents that contained the term when it was selected
  categories INTEGER NOT NULL, -- the number of categories among those documents
  PRIMARY KEY (set_id, term, field),
  UNIQUE (set_id, feature_id)
) WITHOUT ROWID;

CREATE TABLE feature_ranks (
  -- Each feature's rank and score. A per-category set has a row per feature and category.
  set_id     INTEGER NOT NULL REFERENCES feature_sets ON DELETE CASCADE,
  position   INTEGER NOT NULL,
  feature_id INTEGER NOT NULL,
  category   TEXT, -- NULL if the feature was selected for all categories
  rank       INTEGER NOT NULL,
  score      REAL,
  PRIMARY KEY (set_id, position)
) WITHOUT ROWID;

CREATE TABLE models (
  -- Trained models. The table `runs` says how each was trained.
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  name         TEXT NOT NULL UNIQUE,
  learner      TEXT NOT NULL,
  single_label INTEGER NOT NULL,
  categories   INTEGER NOT NULL,
  features     INTEGER NOT NULL,
  documents    INTEGER NOT NULL, -- the number of training documents
  layout       TEXT,             -- JSON object: each part's size in bytes; NULL with --figures-only
  token        INTEGER NOT NULL DEFAULT 0 -- identifies the model if a copy or rollback reuses its id
);

CREATE TABLE model_chunks (
  -- A model's named arrays (src/features/parts.h), in chunks so that a prediction reads little.
  model_id INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
  part     TEXT NOT NULL,
  chunk    INTEGER NOT NULL,
  checksum INTEGER NOT NULL, -- XXH3 of the bytes, their place and the model's layout
  bytes    BLOB NOT NULL,
  UNIQUE (model_id, part, chunk)
);

CREATE TABLE model_categories (
  model_id INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
  position INTEGER NOT NULL,
  category TEXT NOT NULL,
  PRIMARY KEY (model_id, position)
) WITHOUT ROWID;

CREATE TABLE packed_predictions (
  -- A model's prediction for a document. Categories are positions in model_categories.
  model_id    INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
  document_id INTEGER NOT NULL,
  best        INTEGER NOT NULL, -- the category ranked first, assigned or not
  probability REAL NOT NULL,    -- of that category
  assigned    TEXT NOT NULL,    -- JSON array, best first
  scores      TEXT NOT NULL,    -- JSON array of every category's score × 10,000,000
  checksum    INTEGER NOT NULL, -- XXH3 of the columns from document_id on
  UNIQUE (model_id, document_id)
);

CREATE TABLE evaluations (
  -- A model's metrics on a split. Read them through the view `metrics`.
  id               INTEGER PRIMARY KEY AUTOINCREMENT,
  model_id         INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
  split            TEXT NOT NULL,
  basis            TEXT NOT NULL, -- 'model', or a description of the held-out fits that were scored
  data_digest      TEXT NOT NULL, -- hash of the texts and labels that were scored
  stale            INTEGER NOT NULL DEFAULT 0,
  documents        INTEGER NOT NULL,
  unseen_labels    INTEGER NOT NULL, -- labels of categories unseen in training; counted as misses
  micro_f1         REAL NOT NULL,
  macro_f1         REAL NOT NULL,
  micro_breakeven  REAL NOT NULL,
  accuracy         REAL NOT NULL,
  micro_precision  REAL NOT NULL,
  micro_recall     REAL NOT NULL,
  macro_precision  REAL NOT NULL,
  macro_recall     REAL NOT NULL,
  macro_f1_present REAL NOT NULL,
  paper_macro_f1   REAL NOT NULL,
  macro_breakeven  REAL NOT NULL,
  precision_at_1   REAL NOT NULL,
  precision_at_3   REAL NOT NULL,
  precision_at_5   REAL NOT NULL,
  UNIQUE (model_id, split)
);

CREATE TABLE category_evaluations (
  evaluation_id  INTEGER NOT NULL REFERENCES evaluations ON DELETE CASCADE,
  category       TEXT NOT NULL,
  positives      INTEGER NOT NULL,
  tp             INTEGER NOT NULL,
  fp             INTEGER NOT NULL,
  fn             INTEGER NOT NULL,
  precision      REAL NOT NULL,
  recall         REAL NOT NULL,
  f1             REAL NOT NULL,
  breakeven      REAL NOT NULL,
  breakeven_hits INTEGER NOT NULL,
  PRIMARY KEY (evaluation_id, category)
) WITHOUT ROWID;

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

CREATE TABLE experiments (
  -- The inputs of fstore run. The feature sets and models that it made are in `runs`.
  name        TEXT PRIMARY KEY,
  title       TEXT NOT NULL,
  description TEXT NOT NULL,
  parameters  TEXT NOT NULL, -- JSON object: the values given with --set
  source      TEXT NOT NULL, -- the TOML file
  files       TEXT NOT NULL  -- JSON object: the content of each file that it names, by that name
);

CREATE TABLE experiment_steps (
  -- An experiment's grids, expanded into steps. Join them to `metrics` and `features` by name.
  experiment TEXT NOT NULL REFERENCES experiments ON DELETE CASCADE,
  position   INTEGER NOT NULL,
  verb       TEXT NOT NULL,
  name       TEXT NOT NULL, -- of the analysis, feature set or model
  tag        TEXT NOT NULL, -- as the file gives it, to tell one grid from another
  grid       TEXT NOT NULL, -- JSON object: this step's value for each grid parameter
  PRIMARY KEY (experiment, position)
);

CREATE TABLE experiment_runs (
  -- The runs that an experiment made, and so may reuse or replace.
  run_id     INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  experiment TEXT NOT NULL REFERENCES experiments ON DELETE CASCADE,
  request    TEXT NOT NULL -- JSON object: the options that the step gave
);

CREATE TABLE experiment_tables (
  -- The results of an experiment's queries. They are stored only when the experiment finishes.
  experiment TEXT NOT NULL REFERENCES experiments ON DELETE CASCADE,
  position   INTEGER NOT NULL,
  name       TEXT NOT NULL,
  title      TEXT NOT NULL,
  note       TEXT NOT NULL,
  query      TEXT NOT NULL,
  columns    TEXT NOT NULL, -- JSON array of names
  rows       TEXT NOT NULL, -- JSON array of arrays of numbers, texts and nulls
  figure     TEXT,          -- JSON object: kind (line or bar); the columns x, y and, unless it is
                            -- null, series; log_x (true or false). NULL if it is only a table
  PRIMARY KEY (experiment, position),
  UNIQUE (experiment, name)
);
