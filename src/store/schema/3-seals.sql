CREATE TABLE seals (
  -- What chomp wrote in each of its other tables, so that it notices any change that it did not
  -- make. Chunks are left out: each has its own checksum.
  name     TEXT NOT NULL,    -- of the table
  part     INTEGER NOT NULL, -- the rows whose CRC-32 has this remainder by 64
  n_rows   INTEGER NOT NULL,
  checksum INTEGER NOT NULL, -- the sum of their CRC-32s
  PRIMARY KEY (name, part)
) WITHOUT ROWID;
