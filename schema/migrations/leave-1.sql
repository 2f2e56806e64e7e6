-- Runs before the migrations of a store of format 1. It drops that format's views, triggers and
-- indexes, so any that remain are the user's own. This file never changes.

-- If a trigger was gone, any document may have been edited unseen.
INSERT INTO edits (document_id, changed, old_split)
SELECT d.id, value, split FROM documents AS d, json_each('["text", "labels"]')
WHERE 9 > (SELECT count(*) FROM sqlite_schema WHERE type = 'trigger' AND name IN (
  'fstore_document_replacing', 'fstore_document_displacing', 'fstore_document_inserted',
  'fstore_document_updated', 'fstore_document_deleted', 'fstore_label_inserted',
  'fstore_label_updated', 'fstore_label_deleted', 'fstore_audited_text_changed'));

DROP TRIGGER IF EXISTS fstore_document_replacing;
DROP TRIGGER IF EXISTS fstore_document_displacing;
DROP TRIGGER IF EXISTS fstore_document_inserted;
DROP TRIGGER IF EXISTS fstore_document_updated;
DROP TRIGGER IF EXISTS fstore_document_deleted;
DROP TRIGGER IF EXISTS fstore_label_inserted;
DROP TRIGGER IF EXISTS fstore_label_updated;
DROP TRIGGER IF EXISTS fstore_label_deleted;
DROP TRIGGER IF EXISTS fstore_audited_text_changed;

DROP VIEW IF EXISTS audits;
DROP VIEW IF EXISTS audit;
DROP VIEW IF EXISTS stems;
DROP VIEW IF EXISTS packed_matrix;
DROP VIEW IF EXISTS ngrams;
DROP VIEW IF EXISTS occurrences;
DROP VIEW IF EXISTS features;
DROP VIEW IF EXISTS feature_matrix;
DROP VIEW IF EXISTS current_predictions;
DROP VIEW IF EXISTS predictions;
DROP VIEW IF EXISTS best_predictions;
DROP VIEW IF EXISTS confusions;
DROP VIEW IF EXISTS edited_splits;
DROP VIEW IF EXISTS metrics;
DROP VIEW IF EXISTS category_metrics;

DROP INDEX IF EXISTS documents_by_split;
DROP INDEX IF EXISTS labels_by_category;
DROP INDEX IF EXISTS edits_by_document;
DROP INDEX IF EXISTS audit_findings_by_document;
DROP INDEX IF EXISTS audit_findings_by_other;
DROP INDEX IF EXISTS analysis_stems_by_stem;
