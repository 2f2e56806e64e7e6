-- What did each experiment find?
-- Returns: a row for each, with its tables as JSON. A chart's `points` has [x, y, series]
SELECT iif(e.title = '', e.name, e.title) AS title, nullif(e.description, '') AS description,
       (SELECT nullif(json_group_array(json_object(
          'title', iif(t.title = '', t.name, t.title), 'note', nullif(t.note, ''),
          'columns', (
            SELECT json_group_array(json_object('name', c.value, 'numeric', json(iif(EXISTS (
              SELECT 1 FROM json_each(t.rows) AS r
              WHERE json_type(r.value, '$[' || c.key || ']') IN ('integer', 'real')), 'true', 'false'))))
            FROM json_each(t.columns) AS c),
          'rows', (
            SELECT json_group_array(json_object('cells', (
              SELECT json_group_array(json_object(
                'value', c.value, 'numeric', json(iif(c.type = 'text', 'false', 'true'))))
              FROM json_each(r.value) AS c)))
            FROM json_each(t.rows) AS r),
          'chart', json_set(t.figure, '$.points', (
            SELECT json_group_array(json_array(r.value ->> x.key, r.value ->> y.key, r.value ->> s.key))
            FROM json_each(t.columns) AS x
            JOIN json_each(t.columns) AS y ON y.value = t.figure ->> 'y'
            LEFT JOIN json_each(t.columns) AS s ON s.value = t.figure ->> 'series'
            CROSS JOIN json_each(t.rows) AS r
            WHERE x.value = t.figure ->> 'x')))), '[]')
        FROM (SELECT * FROM experiment_tables WHERE experiment = e.name ORDER BY position) AS t
       ) AS tables_json
FROM experiments AS e ORDER BY e.name;
