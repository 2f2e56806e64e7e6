CREATE TABLE store_format (
  -- One row, which repeats PRAGMA user_version, because a dump of the store leaves that out.
  number INTEGER NOT NULL
);

INSERT INTO store_format VALUES (2);

-- Change the revision number without making up-to-date audits stale.
UPDATE audit_runs SET revision = -1 WHERE revision = (SELECT number FROM revision);
UPDATE revision SET number = number + 1 + (random() & 0x7FFFFFFF);
UPDATE audit_runs SET revision = (SELECT number FROM revision) WHERE revision = -1;

ALTER TABLE models ADD COLUMN token INTEGER NOT NULL DEFAULT 0;
UPDATE models SET token = random();
