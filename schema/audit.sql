CREATE TABLE audit_runs (
  -- The last audit of each kind. Read it through the view `audits`.
  kind     TEXT PRIMARY KEY,
  revision INTEGER NOT NULL, -- the revision of the documents that were audited
  found    INTEGER NOT NULL, -- the number of findings; fewer may be stored
  summary  TEXT NOT NULL,
  micro_f1                REAL, -- for the audit of copies: the score on the test split,
  micro_f1_without_copies REAL, -- and on the test documents that have no copy in training
  slice_id INTEGER -- the row of `slices` for its --where and --target; NULL if it had neither
);

CREATE TABLE audit_findings (
  -- Read it through the view `audit`. It stores offsets into documents, never their text.
  kind        TEXT NOT NULL REFERENCES audit_runs ON DELETE CASCADE,
  rank        INTEGER NOT NULL,
  score       REAL NOT NULL,
  document_id INTEGER NOT NULL,
  other_id    INTEGER,       -- for a copy: the id of the original
  finding     TEXT NOT NULL,
  label       TEXT,
  suggested   TEXT,
  passages    TEXT NOT NULL, -- JSON array of [field (0 title, 1 text), byte offset, byte length]
  PRIMARY KEY (kind, rank)
) WITHOUT ROWID;

CREATE INDEX audit_findings_by_document ON audit_findings (document_id);
CREATE INDEX audit_findings_by_other ON audit_findings (other_id);

CREATE VIEW audits AS
-- `stale` marks an audit that is older than some change to the documents or their labels.
SELECT kind, found, summary, micro_f1, micro_f1_without_copies,
       revision <> (SELECT number FROM revision) OR EXISTS (SELECT 1 FROM edits) AS stale,
       condition, target
FROM audit_runs LEFT JOIN slices ON slices.id = slice_id;

CREATE VIEW audit AS
-- The findings of fstore audit, except labels that have been corrected or added since.
SELECT f.kind, f.rank, f.score, f.document_id, d.key, d.split, f.finding, f.label, f.suggested,
       f.other_id,
       (SELECT group_concat(CAST(substr(CAST(iif(value ->> 0, d.text, d.title) AS BLOB),
                                        (value ->> 1) + 1, value ->> 2) AS TEXT), ', ')
        FROM json_each(f.passages)) AS phrases,
       d.title, d.text, a.stale
FROM audit_findings AS f
JOIN audits AS a ON a.kind = f.kind
JOIN documents AS d ON d.id = f.document_id
WHERE CASE
  WHEN f.kind = 'next' THEN NOT d.no_category AND d.id NOT IN (SELECT document_id FROM labels)
  WHEN f.kind NOT IN ('labels', 'test-labels') THEN 1
  WHEN a.target IS NOT NULL THEN (f.label IS NOT NULL) = EXISTS (
    SELECT 1 FROM audit_runs AS r
    CROSS JOIN slice_documents AS s ON s.slice_id = r.slice_id AND s.document_id = d.id
    CROSS JOIN json_each(s.categories) AS own
    WHERE r.kind = f.kind AND own.value = ifnull(f.label, f.suggested))
  WHEN f.label IS NOT NULL
  THEN EXISTS (SELECT 1 FROM labels WHERE document_id = d.id AND category = f.label)
  ELSE NOT EXISTS (SELECT 1 FROM labels WHERE document_id = d.id AND category = f.suggested)
END;
