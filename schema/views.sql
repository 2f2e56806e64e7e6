-- These views use only built-in SQL, so any client can read them. They group per document, in a
-- correlated subquery passed to json_each, because a top-level GROUP BY would make every join to
-- the view scan the whole store. CROSS JOIN fixes the join order for the same reason.

CREATE VIEW stems AS
SELECT a.name AS analysis, s.id, s.stem
FROM analyses AS a
CROSS JOIN analysis_stems AS s ON s.analysis_id = a.id AND s.recent IN (0, 1);

CREATE VIEW packed_matrix AS
-- The document-term matrix that scoring and learning read, one row per document. A document whose
-- text was edited has no row until the next fstore command.
SELECT a.name AS analysis, p.analysis_id, p.document_id, p.title_stems, p.text_stems, p.checksum
FROM analyses AS a CROSS JOIN packed_occurrences AS p ON p.analysis_id = a.id
WHERE NOT EXISTS (SELECT 1 FROM edits AS e WHERE e.document_id = p.document_id AND changed = 'text');

CREATE TABLE term_lengths (
  -- Every length that a term can have.
  length INTEGER PRIMARY KEY
);

WITH RECURSIVE n (length) AS (SELECT 1 UNION ALL SELECT length + 1 FROM n WHERE length < 32)
INSERT INTO term_lengths SELECT length FROM n;

CREATE VIEW ngrams AS
-- Terms of every length. Constrain the length, or use `occurrences`.
SELECT p.analysis, p.document_id, f.value AS field, t.key AS term, n.length, t.value AS count,
       a.ngrams AS analysis_ngrams
FROM packed_matrix AS p
JOIN analyses AS a ON a.id = p.analysis_id
CROSS JOIN term_lengths AS n
CROSS JOIN json_each('["title", "text"]') AS f
CROSS JOIN json_each((
  SELECT json_group_object(term, count) FROM (
    SELECT term, count(*) AS count FROM (
      -- Each stem belongs to the n-grams that start at it and at the n - 1 places before it.
      SELECT group_concat(stem, ' ') AS term FROM (
        SELECT word.key - back.length AS start, s.stem, iif(a.sorted, s.stem, word.key) AS place
        FROM json_each(iif(f.value = 'title', p.title_stems, p.text_stems)) AS word
        CROSS JOIN analysis_stems AS s ON s.analysis_id = a.id AND s.id = word.value
        CROSS JOIN term_lengths AS back ON back.length <= n.length
        ORDER BY start, place)
      GROUP BY start HAVING count(*) = n.length)
    GROUP BY term))) AS t;

CREATE VIEW occurrences AS
-- How often each term of an analysis occurs in each field of each document.
SELECT analysis, document_id, field, term, length, count FROM ngrams WHERE length <= analysis_ngrams;

CREATE VIEW features AS
SELECT s.name AS feature_set, r.feature_id, r.category, t.field, t.term, r.score, r.rank,
       t.length, t.documents, t.categories
FROM feature_sets AS s
JOIN feature_ranks AS r ON r.set_id = s.id
JOIN feature_terms AS t ON t.set_id = s.id AND t.feature_id = r.feature_id;

CREATE VIEW feature_matrix AS
-- How often each feature of a set occurs in each document.
SELECT s.name AS feature_set, d.id AS document_id, CAST(cell.key AS INTEGER) AS feature_id,
       cell.value AS count
FROM feature_sets AS s
JOIN analyses AS a ON a.id = s.analysis_id
JOIN documents AS d
CROSS JOIN json_each((
  SELECT json_group_object(CAST(feature_id AS TEXT), count) FROM (
    SELECT t.feature_id, sum(g.count) AS count
    FROM ngrams AS g
    CROSS JOIN feature_terms AS t ON t.set_id = s.id AND t.term = g.term AND instr(t.field, g.field)
    WHERE g.analysis = a.name AND g.document_id = d.id AND g.length BETWEEN s.shortest AND s.longest
    GROUP BY t.feature_id))) AS cell;

CREATE VIEW embeddings AS
-- A document's vector from each encoder: little-endian float32 numbers, scaled to length 1.
SELECT v.document_id, e.name AS encoder, v.vector
FROM document_vectors AS v JOIN encoders AS e ON e.id = v.encoder_id;

CREATE VIEW current_predictions AS
-- The stored predictions for documents whose text has not changed since they were scored.
SELECT m.name AS model, p.*
FROM models AS m CROSS JOIN packed_predictions AS p ON p.model_id = m.id
WHERE NOT EXISTS (SELECT 1 FROM edits AS e WHERE e.document_id = p.document_id AND changed = 'text');

CREATE VIEW predictions AS
-- Every category's score for each document that a model has scored.
SELECT p.model, p.document_id, c.category, score.value / 1e7 AS score,
       instr(replace(replace(p.assigned, '[', ','), ']', ','), ',' || score.key || ',') > 0 AS assigned
FROM current_predictions AS p
CROSS JOIN json_each(p.scores) AS score
CROSS JOIN model_categories AS c ON c.model_id = p.model_id AND c.position = score.key;

CREATE VIEW best_predictions AS
-- The category that a model ranks first for each document, with its calibrated probability.
SELECT p.model, p.document_id, c.category, p.probability, p.assigned <> '[]' AS assigned
FROM current_predictions AS p
CROSS JOIN model_categories AS c ON c.model_id = p.model_id AND c.position = p.best;

CREATE VIEW model_slices AS
-- The --where and --target that each model was trained with, or NULL.
SELECT m.name AS model, r.options ->> 'where' AS condition, r.options ->> 'target' AS target,
       m.id AS model_id, s.id AS slice_id
FROM models AS m
LEFT JOIN runs AS r ON r.kind = 'model' AND r.name = m.name
LEFT JOIN slices AS s ON s.condition IS r.options ->> 'where' AND s.target IS r.options ->> 'target';

CREATE VIEW model_documents AS
-- The documents as each model sees them: those that meet its --where, with the split and the true
-- categories, as a JSON array, that its --target gives them. Without one, those are the store's own.
SELECT m.model, d.id AS document_id, ifnull(s.split, d.split) AS split,
       iif(m.target IS NULL,
           (SELECT json_group_array(CAST(category AS TEXT)) FROM labels WHERE document_id = d.id),
           s.categories) AS categories
FROM model_slices AS m
CROSS JOIN documents AS d
LEFT JOIN slice_documents AS s ON s.slice_id = m.slice_id AND s.document_id = d.id
WHERE m.slice_id IS NULL OR s.document_id IS NOT NULL;

CREATE VIEW model_labels AS
-- The table `labels` as each model sees it.
SELECT d.model, d.document_id, d.split, own.value AS category
FROM model_documents AS d CROSS JOIN json_each(d.categories) AS own;

CREATE VIEW confusions AS
-- A row for each wrongly predicted label, paired with each true label that was missed, if any.
SELECT p.model, p.document_id, missed.value AS category, c.category AS predicted
FROM current_predictions AS p
CROSS JOIN model_documents AS d ON d.model = p.model AND d.document_id = p.document_id
CROSS JOIN json_each(p.assigned) AS given
CROSS JOIN model_categories AS c ON c.model_id = p.model_id AND c.position = given.value
LEFT JOIN json_each(d.categories) AS missed ON missed.value NOT IN (
  SELECT category FROM json_each(p.assigned) AS other CROSS JOIN model_categories
  ON model_id = p.model_id AND position = other.value)
WHERE c.category NOT IN (SELECT value FROM json_each(d.categories));

CREATE VIEW edited_splits AS
-- The splits affected by edits that await a refresh.
SELECT old_split AS split FROM edits WHERE old_split IS NOT NULL
UNION
SELECT d.split FROM edits AS e CROSS JOIN documents AS d ON d.id = e.document_id
WHERE e.changed <> 'meta' AND d.split IS NOT NULL;

CREATE VIEW metrics AS
-- `stale` marks metrics whose documents have changed since. fstore eval recomputes them.
SELECT m.name AS model, e.split, e.documents, micro_f1, macro_f1, micro_breakeven, accuracy,
       micro_precision, micro_recall, macro_precision, macro_recall, macro_f1_present,
       paper_macro_f1, macro_breakeven, precision_at_1, precision_at_3, precision_at_5,
       unseen_labels, basis,
       e.stale OR iif(m.id IN (SELECT model_id FROM model_slices WHERE slice_id IS NOT NULL),
                      EXISTS (SELECT 1 FROM edits),
                      e.split IN edited_splits OR (basis <> 'model' AND 'train' IN edited_splits)) AS stale
FROM models AS m JOIN evaluations AS e ON e.model_id = m.id;

CREATE VIEW category_metrics AS
SELECT m.name AS model, e.split, c.category, positives, tp, fp, fn, precision, recall, f1,
       breakeven, breakeven_hits
FROM models AS m
JOIN evaluations AS e ON e.model_id = m.id
JOIN category_evaluations AS c ON c.evaluation_id = e.id;

CREATE VIEW paper_metrics AS
-- The metrics as the two papers define them, over only the categories with training documents.
SELECT *, ifnull(2 * macro_precision * macro_recall / (macro_precision + macro_recall), 0) AS paper_macro_f1
FROM (SELECT model, split,
             ifnull(total(tp) / total(tp + fp), 0) AS micro_precision,
             total(tp) / total(positives) AS micro_recall,
             2 * total(tp) / total(tp + fp + positives) AS micro_f1,
             total(breakeven_hits) / total(positives) AS micro_breakeven,
             avg(precision) AS macro_precision, avg(recall) AS macro_recall, avg(f1) AS macro_f1
      FROM category_metrics AS c
      WHERE positives + fp > 0 AND category IN (
        SELECT category FROM models JOIN model_categories ON model_id = id WHERE name = c.model)
      GROUP BY model, split);

CREATE VIEW slice_metrics AS
-- The figures of eval with --group, --where or --target: a row for each value of `grouped_by`.
-- `stale` marks figures that are older than some change to the documents or their labels.
SELECT m.name AS model, split, condition, target, grouped_by, value, e.documents, micro_f1,
       micro_f1_low, micro_f1_high, baseline_micro_f1, macro_f1, accuracy,
       revision <> (SELECT number FROM revision) OR EXISTS (SELECT 1 FROM edits) AS stale
FROM models AS m JOIN slice_evaluations AS e ON e.model_id = m.id;
