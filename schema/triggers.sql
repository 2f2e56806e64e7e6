-- These triggers log plain-SQL edits for the next fstore command. They use only built-in SQL.

CREATE TRIGGER fstore_document_replacing BEFORE INSERT ON documents BEGIN
  -- INSERT OR REPLACE deletes the old row without firing a delete trigger.
  DELETE FROM conflicts;
  INSERT INTO conflicts SELECT id, split, copy_hash FROM documents WHERE key = NEW.key OR id = NEW.id;
END;

CREATE TRIGGER fstore_document_displacing BEFORE UPDATE OF id, key ON documents BEGIN
  -- UPDATE OR REPLACE also deletes the conflicting row without firing a delete trigger.
  INSERT INTO edits (document_id, changed, old_split, old_copy_hash)
  SELECT id, 'text', split, copy_hash FROM documents
  WHERE (key = NEW.key OR id = NEW.id) AND id <> OLD.id;
END;

CREATE TRIGGER fstore_document_inserted AFTER INSERT ON documents BEGIN
  INSERT INTO edits (document_id, changed, old_split, old_copy_hash)
  SELECT document_id, 'text', old_split, old_copy_hash FROM conflicts
  UNION ALL SELECT NEW.id, 'text', NULL, NULL;
  DELETE FROM conflicts;
END;

CREATE TRIGGER fstore_document_updated AFTER UPDATE ON documents BEGIN
  -- With foreign keys off, a document that this update replaced has left its labels behind.
  DELETE FROM labels WHERE NEW.id <> OLD.id AND document_id = NEW.id AND 'text' = (
    SELECT changed FROM edits WHERE document_id = NEW.id ORDER BY rowid DESC LIMIT 1);
  INSERT INTO edits (document_id, changed, old_split, old_copy_hash)
  SELECT OLD.id, 'text', OLD.split, OLD.copy_hash
  WHERE NEW.id <> OLD.id OR NEW.title IS NOT OLD.title OR NEW.text IS NOT OLD.text;
  INSERT INTO edits (document_id, changed, old_split)
  SELECT NEW.id, 'text', NULL WHERE NEW.id <> OLD.id
  UNION ALL SELECT NEW.id, 'split', OLD.split WHERE NEW.split IS NOT OLD.split
  UNION ALL SELECT NEW.id, 'labels', NULL WHERE NEW.no_category IS NOT OLD.no_category
  UNION ALL SELECT NEW.id, 'meta', NULL WHERE NEW.meta IS NOT OLD.meta
    -- If the user has added a unique index, any update may have replaced another document.
    OR EXISTS (SELECT 1 FROM sqlite_master
               WHERE type = 'index' AND tbl_name = 'documents' AND sql LIKE 'CREATE UNIQUE%');
  UPDATE labels SET document_id = NEW.id WHERE document_id = OLD.id AND NEW.id <> OLD.id;
END;

CREATE TRIGGER fstore_document_deleted AFTER DELETE ON documents BEGIN
  INSERT INTO edits (document_id, changed, old_split, old_copy_hash)
  VALUES (OLD.id, 'text', OLD.split, OLD.copy_hash);
  -- Most SQLite clients leave foreign keys off, so ON DELETE CASCADE is not enough.
  DELETE FROM labels WHERE document_id = OLD.id;
END;

CREATE TRIGGER fstore_label_inserted AFTER INSERT ON labels BEGIN
  INSERT INTO edits (document_id, changed) VALUES (NEW.document_id, 'labels');
END;

CREATE TRIGGER fstore_label_updated AFTER UPDATE ON labels
WHEN NEW.document_id <> OLD.document_id OR NEW.category <> OLD.category BEGIN
  INSERT INTO edits (document_id, changed)
  VALUES (OLD.document_id, 'labels'), (NEW.document_id, 'labels');
END;

CREATE TRIGGER fstore_label_deleted AFTER DELETE ON labels BEGIN
  INSERT INTO edits (document_id, changed) VALUES (OLD.document_id, 'labels');
END;

CREATE TRIGGER fstore_label_inserting BEFORE INSERT ON labels BEGIN
  -- This trigger and the next three keep a document's labels as they were before the first edit.
  INSERT INTO label_changes (document_id, old_labels)
  SELECT document_id, labels FROM packed_labels AS p WHERE document_id = NEW.document_id
    AND NOT EXISTS (SELECT 1 FROM label_changes WHERE document_id = p.document_id AND step_id IS NULL);
END;

CREATE TRIGGER fstore_label_updating BEFORE UPDATE ON labels BEGIN
  INSERT INTO label_changes (document_id, old_labels)
  SELECT document_id, labels FROM packed_labels AS p WHERE document_id IN (OLD.document_id, NEW.document_id)
    -- Labels that follow their document to a new id do not change.
    AND EXISTS (SELECT 1 FROM documents WHERE id = OLD.document_id)
    AND NOT EXISTS (SELECT 1 FROM label_changes WHERE document_id = p.document_id AND step_id IS NULL);
END;

CREATE TRIGGER fstore_label_deleting BEFORE DELETE ON labels BEGIN
  INSERT INTO label_changes (document_id, old_labels)
  SELECT document_id, labels FROM packed_labels AS p WHERE document_id = OLD.document_id
    AND NOT EXISTS (SELECT 1 FROM label_changes WHERE document_id = p.document_id AND step_id IS NULL);
END;

CREATE TRIGGER fstore_no_category_updating BEFORE UPDATE OF no_category ON documents
WHEN NEW.no_category IS NOT OLD.no_category BEGIN
  INSERT INTO label_changes (document_id, old_labels)
  SELECT document_id, labels FROM packed_labels AS p WHERE document_id = OLD.id
    AND NOT EXISTS (SELECT 1 FROM label_changes WHERE document_id = p.document_id AND step_id IS NULL);
END;

CREATE TRIGGER fstore_labelled_document_moved AFTER UPDATE OF id ON documents
WHEN NEW.id <> OLD.id BEGIN
  DELETE FROM label_changes WHERE document_id = NEW.id;
  DELETE FROM label_picks WHERE document_id = NEW.id;
  UPDATE label_changes SET document_id = NEW.id WHERE document_id = OLD.id;
  UPDATE label_picks SET document_id = NEW.id WHERE document_id = OLD.id;
END;

CREATE TRIGGER fstore_audited_text_changed AFTER INSERT ON edits WHEN NEW.changed = 'text' BEGIN
  DELETE FROM audit_findings WHERE document_id = NEW.document_id OR other_id = NEW.document_id;
END;

CREATE TRIGGER fstore_embedded_text_changed AFTER INSERT ON edits WHEN NEW.changed = 'text' BEGIN
  -- A text can be largely recovered from its vector, so the vector does not wait for a command.
  DELETE FROM document_vectors WHERE document_id = NEW.document_id;
END;

CREATE TRIGGER fstore_grouped_text_changed AFTER INSERT ON edits WHEN NEW.changed = 'text' BEGIN
  -- A group's phrases may come from any of its texts, so the whole group goes.
  DELETE FROM drift_run_groups
  WHERE id IN (SELECT group_id FROM drift_run_texts WHERE copy_hash = NEW.old_copy_hash);
  -- A lost text whose hash is unknown may be in any group.
  DELETE FROM drift_run_groups WHERE NEW.old_split IS NOT NULL AND NEW.old_copy_hash IS NULL;
END;

CREATE TRIGGER fstore_drift_group_deleted AFTER DELETE ON drift_run_groups BEGIN
  DELETE FROM drift_run_texts WHERE group_id = OLD.id;
END;

CREATE TRIGGER fstore_validated_text_changed AFTER INSERT ON edits WHEN NEW.changed = 'text' BEGIN
  DELETE FROM fold_documents WHERE document_id = NEW.document_id;
END;
