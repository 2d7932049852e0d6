CREATE TABLE packed_summaries (
  -- The results of boards that are too many to list, all of one height in one row. They are in no
  -- other table: ask for one with `chomp analyze`, or with moves_of() in `chomp sql`.
  height INTEGER PRIMARY KEY,
  width  INTEGER NOT NULL, -- it has every board from the square up to this width
  run_id INTEGER NOT NULL REFERENCES runs, -- the run that finished the widest
  record BLOB NOT NULL
);
