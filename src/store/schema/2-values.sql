CREATE TABLE nim_values (
  -- One row for each board whose nim-value is known, with height <= width. The lone poison has 0.
  height    INTEGER NOT NULL,
  width     INTEGER NOT NULL,
  nim_value INTEGER NOT NULL,
  run_id    INTEGER NOT NULL REFERENCES runs, -- the run that first found it
  checksum  INTEGER NOT NULL,                 -- CRC-32 of text such as 4x5=13
  PRIMARY KEY (height, width),
  CHECK (1 <= height AND height <= width)
) WITHOUT ROWID;

CREATE TABLE shape_nim_values (
  -- The same for the limits that are not boards, turned as they were asked for.
  shape     TEXT PRIMARY KEY, -- row lengths, where 42^4 is four rows of 42
  nim_value INTEGER NOT NULL,
  run_id    INTEGER NOT NULL REFERENCES runs,
  checksum  INTEGER NOT NULL  -- CRC-32 of text such as 5^2,2^2=0
) WITHOUT ROWID;

CREATE TABLE nim_strips (
  -- The strips that keep the nim-value of every position. Read those with nim_value() in `chomp sql`.
  strip    INTEGER PRIMARY KEY, -- a hash of layout and width, the same in every database
  layout   TEXT NOT NULL,
  width    INTEGER NOT NULL,
  n_values INTEGER NOT NULL,    -- the values below this one are in nim_chunks
  n_valued INTEGER NOT NULL,    -- the positions that have them; it is finished when all have
  checksum INTEGER NOT NULL     -- CRC-32 of the four columns above, with spaces between
);

CREATE TABLE nim_chunks (
  -- The ranks of the positions that have one nim-value, packed as in chunks.
  chunk_id   INTEGER PRIMARY KEY,
  strip      INTEGER NOT NULL REFERENCES nim_strips,
  nim_value  INTEGER NOT NULL,
  first_rank INTEGER NOT NULL,
  end_rank   INTEGER NOT NULL,
  checksum   INTEGER NOT NULL, -- as in chunks, with strip + nim_value for the strip
  data       BLOB NOT NULL
);

CREATE UNIQUE INDEX nim_chunks_by_rank ON nim_chunks (strip, nim_value, end_rank);
