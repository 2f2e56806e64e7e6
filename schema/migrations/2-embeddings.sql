CREATE TABLE encoders (
  -- A pretrained encoder that fstore embed or train has used. Deleting its row deletes its vectors.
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
