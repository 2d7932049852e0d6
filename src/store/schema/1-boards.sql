CREATE TABLE boards (
  -- One row for each finished board, with height <= width. See boards_both_ways for the mirrors,
  -- and solved_widths to tell a board that is absent from one that is not solved.
  height          INTEGER NOT NULL,
  width           INTEGER NOT NULL,
  -- Both counts cover all that fits in the board, the empty position excepted. Boards nest, so
  -- never sum them over boards: subtract, or ask for the one board that holds the others.
  n_positions     INTEGER NOT NULL,
  n_p_positions   INTEGER NOT NULL, -- P: the player to move loses
  n_winning_moves INTEGER NOT NULL, -- first moves; 0 only for 1x1
  run_id          INTEGER NOT NULL REFERENCES runs, -- the run that first finished it
  strip           INTEGER,          -- the strip that computed it; NULL: a square derived by theorem
  second_strip    INTEGER,          -- another strip that gave the same result, if any has
  summary_only    INTEGER NOT NULL DEFAULT 0, -- 1: merged in without its packed positions
  PRIMARY KEY (height, width),
  CHECK (1 <= height AND height <= width)
);

CREATE TABLE winning_moves (
  -- Every winning first move of every finished board, with height <= width.
  -- A board with several moves has several rows, so a join with boards repeats its counts.
  height        INTEGER NOT NULL,
  width         INTEGER NOT NULL,
  bite_row      INTEGER NOT NULL, -- the square bitten, counted from the poison at (1, 1)
  bite_col      INTEGER NOT NULL,
  eaten_height  INTEGER NOT NULL, -- the size of the piece eaten
  eaten_width   INTEGER NOT NULL,
  position_left TEXT NOT NULL,    -- row lengths, where 42^4 is four rows of 42
  PRIMARY KEY (height, width, bite_row, bite_col),
  FOREIGN KEY (height, width) REFERENCES boards
);

CREATE TABLE runs (
  -- One row for each run that had work to do. Times are UTC.
  run_id            INTEGER PRIMARY KEY, -- a merge may renumber it
  uid               TEXT NOT NULL UNIQUE, -- the same in every database
  command           TEXT NOT NULL,
  region            TEXT NOT NULL,
  version           TEXT NOT NULL,
  cpu               TEXT NOT NULL,
  kernel            TEXT NOT NULL,
  threads           INTEGER NOT NULL,
  memory_bytes      INTEGER NOT NULL, -- the budget, not what was used
  started_at        TEXT NOT NULL,
  updated_at        TEXT NOT NULL,    -- the last commit
  ended_at          TEXT,             -- NULL while it runs, or if it was killed
  -- 'done', 'signal', 'time limit', 'disk limit', 'failed' or 'killed'.
  -- NULL while it runs, and after a kill until the next run notices.
  ending            TEXT,
  seconds           REAL NOT NULL DEFAULT 0, -- awake
  seconds_left      REAL,             -- the estimate at the last commit
  strip             INTEGER,          -- the strip in hand at the last commit
  positions_planned INTEGER NOT NULL, -- what was missing when it started
  positions_done    INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE strips (
  -- A strip is all positions of at most so many rows, in lexicographic order; a position's place
  -- in it is its rank. This and the tables below hold the packed data.
  strip INTEGER PRIMARY KEY, -- the number of rows
  width INTEGER NOT NULL     -- every position up to this width is in chunks
);

CREATE TABLE finished (
  -- The ranks that are classified. The chunks cover them exactly.
  strip      INTEGER NOT NULL REFERENCES strips,
  first_rank INTEGER NOT NULL,
  end_rank   INTEGER NOT NULL, -- one past the last
  PRIMARY KEY (strip, first_rank)
);

CREATE TABLE strip_counts (
  -- How many P-positions among the finished ranks have exactly this size.
  -- Past strips.width the counts are partial: use boards.
  strip         INTEGER NOT NULL REFERENCES strips,
  width         INTEGER NOT NULL,
  height        INTEGER NOT NULL,
  n_p_positions INTEGER NOT NULL,
  PRIMARY KEY (strip, width, height)
);

CREATE TABLE strip_two_blocks (
  -- The P-positions (top_width^top_rows, low_width^low_rows) among the finished ranks.
  -- Past strips.width the list is partial: use two_block_p_positions.
  strip     INTEGER NOT NULL REFERENCES strips,
  top_width INTEGER NOT NULL,
  top_rows  INTEGER NOT NULL,
  low_width INTEGER NOT NULL,
  low_rows  INTEGER NOT NULL,
  PRIMARY KEY (strip, top_width, top_rows, low_width, low_rows)
);

CREATE TABLE chunks (
  -- The ranks of the P-positions, gap-coded. Read them with p_positions() in `chomp sql`, or
  -- with `chomp export`. This table is nearly the whole file.
  chunk_id   INTEGER PRIMARY KEY, -- the order of writing, which means nothing
  strip      INTEGER NOT NULL REFERENCES strips,
  first_rank INTEGER NOT NULL,
  end_rank   INTEGER NOT NULL, -- one past the last
  checksum   INTEGER NOT NULL, -- CRC-32 of strip, first_rank, end_rank and data
  data       BLOB NOT NULL
);

CREATE UNIQUE INDEX chunks_by_rank ON chunks (strip, end_rank);

CREATE VIEW boards_both_ways AS
  -- Every finished board, and its mirror. Squares appear once.
  SELECT height, width, n_positions, n_p_positions, n_winning_moves, run_id FROM boards
  UNION ALL
  SELECT width, height, n_positions, n_p_positions, n_winning_moves, run_id FROM boards WHERE height < width;

CREATE VIEW winning_moves_both_ways AS
  -- Every winning first move, on every finished board and its mirror.
  SELECT height, width, bite_row, bite_col, eaten_height, eaten_width, position_left FROM winning_moves
  UNION ALL
  SELECT width, height, bite_col, bite_row, eaten_width, eaten_height,
         CASE WHEN bite_col > 1 THEN height ELSE '' END
           || CASE WHEN bite_col > 2 THEN '^' || (bite_col - 1) ELSE '' END
           || CASE WHEN bite_row > 1 THEN ',' || (bite_row - 1) ELSE '' END
           || CASE WHEN bite_row > 1 AND eaten_width > 1 THEN '^' || eaten_width ELSE '' END
  FROM winning_moves WHERE height < width;

CREATE VIEW several_winning_moves AS
  -- The moves of the boards that have more than one, with height <= width. One row for each move.
  SELECT height, width, n_winning_moves, bite_row, bite_col, eaten_height, eaten_width, position_left
  FROM boards JOIN winning_moves USING (height, width) WHERE n_winning_moves > 1;

CREATE VIEW two_block_p_positions AS
  -- The P-positions (w^a, t^b): a rows of w squares over b rows of t, for w > t > 0. Each is what
  -- a winning first move leaves of (a + b) x w, so the list is whole for each finished board.
  SELECT height, width AS w, bite_row - 1 AS a, bite_col - 1 AS t, eaten_height AS b, position_left AS position
  FROM winning_moves_both_ways WHERE bite_row > 1 AND bite_col > 1;

CREATE VIEW solved_widths AS
  -- Every board of this height is finished up to this width. Wider ones are not solved, and nor
  -- are greater heights, except as mirrors.
  SELECT height, max(width) AS max_width FROM boards GROUP BY height;
