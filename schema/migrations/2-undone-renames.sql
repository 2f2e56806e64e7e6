ALTER TABLE label_renames ADD COLUMN last_document INTEGER NOT NULL DEFAULT 0;
ALTER TABLE label_renames ADD COLUMN last_run_at_undo INTEGER;
