CREATE TABLE summary_checksums (
  -- For each board that came as a summary, and so has no tallies to be checked against.
  height   INTEGER NOT NULL,
  width    INTEGER NOT NULL,
  checksum INTEGER NOT NULL, -- CRC-32 of the board, its count and its winning moves
  PRIMARY KEY (height, width)
) WITHOUT ROWID;

CREATE TABLE tally_checksums (
  -- For each strip with tallies that no row of boards repeats.
  strip    INTEGER PRIMARY KEY,
  checksum INTEGER NOT NULL -- CRC-32 of those tallies and their ranks
);
