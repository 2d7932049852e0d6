-- How far do the winning first moves on three rows stray from their two lines?
-- Needs: chomp enumerate 3x1200
-- The k-th board won in row 2 is about (1 + 1/sqrt 2) k wide, and the k-th won in row 3 about (1 + sqrt 2) k.
WITH moves AS (
  SELECT bite_row, width, row_number() OVER (PARTITION BY bite_row ORDER BY width) AS k,
         CASE bite_row WHEN 2 THEN 1 + 1 / sqrt(2) ELSE 1 + sqrt(2) END AS slope
  FROM winning_moves_both_ways
  WHERE height = 3
)
SELECT bite_row, count(*) AS n_boards, round(slope, 4) AS slope,
       round(min(width - slope * k), 3) AS most_below, round(max(width - slope * k), 3) AS most_above
FROM moves
GROUP BY bite_row;
