ALTER TABLE edits ADD COLUMN old_copy_hash INTEGER;
ALTER TABLE conflicts ADD COLUMN old_copy_hash INTEGER;
