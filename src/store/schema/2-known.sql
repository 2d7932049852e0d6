CREATE TABLE searched_moves (
  -- The winning first moves that the rows of shapes prove, with height <= width. It follows from
  -- shape_verdicts alone, so it includes finished boards: use known_winning_moves.
  height   INTEGER NOT NULL,
  width    INTEGER NOT NULL,
  bite_row INTEGER NOT NULL,
  bite_col INTEGER NOT NULL,
  complete INTEGER NOT NULL, -- 1: the shapes also prove that the board has no other winning move
  hook     TEXT NOT NULL REFERENCES shapes, -- the smallest shape that proves it
  PRIMARY KEY (height, width, bite_row, bite_col)
) WITHOUT ROWID;

CREATE VIEW known_winning_moves AS
  -- Every proved winning first move, with height <= width. Where complete is 0, the board may have
  -- other winning moves. hook is the solved shape that proves the move, or NULL on a finished board.
  SELECT height, width, bite_row, bite_col, 1 AS complete, NULL AS hook FROM winning_moves
  UNION ALL
  SELECT height, width, bite_row, bite_col, complete, hook FROM searched_moves AS searched
  WHERE NOT EXISTS (SELECT 1 FROM boards WHERE boards.height = searched.height AND boards.width = searched.width);
