CREATE TABLE shapes (
  -- One row for each finished shape that is not a board, turned as it was asked for.
  shape         TEXT PRIMARY KEY, -- row lengths, where 42^4 is four rows of 42
  -- Both counts cover all that fits in the shape, the empty position excepted.
  n_positions   INTEGER NOT NULL,
  n_p_positions INTEGER NOT NULL,
  run_id        INTEGER NOT NULL REFERENCES runs, -- the run that first finished it
  layout        TEXT NOT NULL,    -- of the strip that computed it
  second_layout TEXT,             -- of another strip that gave the same result, if any has
  summary_only  INTEGER NOT NULL  -- 1: its packed positions were not kept
);

CREATE TABLE shape_verdicts (
  -- For each row of shapes, the outcome of every first move that leaves something within it.
  shape    TEXT PRIMARY KEY REFERENCES shapes,
  checksum INTEGER NOT NULL, -- CRC-32 of shape and record
  record   BLOB NOT NULL
);

CREATE TABLE shape_strips (
  -- This and the four tables below are to shapes what strips and its four are to boards.
  strip  INTEGER PRIMARY KEY, -- a hash of the layout, the same in every database
  width  INTEGER NOT NULL,    -- every position up to this width is in shape_chunks
  layout TEXT NOT NULL
);

CREATE TABLE shape_finished (
  strip      INTEGER NOT NULL REFERENCES shape_strips,
  first_rank INTEGER NOT NULL,
  end_rank   INTEGER NOT NULL,
  PRIMARY KEY (strip, first_rank)
) WITHOUT ROWID;

CREATE TABLE shape_strip_counts (
  strip         INTEGER NOT NULL REFERENCES shape_strips,
  width         INTEGER NOT NULL,
  height        INTEGER NOT NULL, -- always 0: a shape is counted by width alone
  n_p_positions INTEGER NOT NULL,
  PRIMARY KEY (strip, width, height)
) WITHOUT ROWID;

CREATE TABLE shape_strip_two_blocks (
  strip     INTEGER NOT NULL REFERENCES shape_strips,
  top_width INTEGER NOT NULL,
  top_rows  INTEGER NOT NULL,
  low_width INTEGER NOT NULL,
  low_rows  INTEGER NOT NULL,
  PRIMARY KEY (strip, top_width, top_rows, low_width, low_rows)
) WITHOUT ROWID;

CREATE TABLE shape_chunks (
  chunk_id   INTEGER PRIMARY KEY,
  strip      INTEGER NOT NULL REFERENCES shape_strips,
  first_rank INTEGER NOT NULL,
  end_rank   INTEGER NOT NULL,
  checksum   INTEGER NOT NULL,
  data       BLOB NOT NULL
);

CREATE UNIQUE INDEX shape_chunks_by_rank ON shape_chunks (strip, end_rank);
