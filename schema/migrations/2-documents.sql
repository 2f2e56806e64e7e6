-- src/store/upgrade.cpp then fills in copy_hash and types the values in meta.

ALTER TABLE documents ADD COLUMN no_category INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN copy_hash INTEGER;
ALTER TABLE documents ADD COLUMN earlier_digests TEXT;

-- In format 1, a document with no label stayed in train or test only as an example of no category.
-- Documents with pending edits are left for the next refresh.
UPDATE documents SET no_category = 1
WHERE split IN ('train', 'test') AND id NOT IN (SELECT document_id FROM labels)
  AND id NOT IN (SELECT document_id FROM edits);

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
