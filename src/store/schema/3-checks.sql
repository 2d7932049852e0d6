CREATE TABLE checks (
  -- Each board or shape of which every position has passed the full check. A derived square is not
  -- here: its result follows by a theorem from the board one row lower.
  shape  TEXT PRIMARY KEY, -- a board such as 10x42, with height <= width, or a row of shapes
  layout TEXT NOT NULL,    -- the strip in which it passed first
  run_id INTEGER NOT NULL REFERENCES runs
) WITHOUT ROWID;
