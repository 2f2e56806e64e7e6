CREATE TABLE store_format (
  -- One row, which repeats PRAGMA user_version, because a dump of the store leaves that out.
  number INTEGER NOT NULL
);

INSERT INTO store_format VALUES (2);
