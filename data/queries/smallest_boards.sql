-- Of the solved boards, which is the smallest with each number of winning first moves?
-- Needs: chomp enumerate 14
SELECT n_winning_moves, n_boards, height || 'x' || width AS smallest, height * width AS squares
FROM (
  SELECT *, count(*) OVER (PARTITION BY n_winning_moves) AS n_boards,
         rank() OVER (PARTITION BY n_winning_moves ORDER BY height * width) AS place
  FROM boards
)
WHERE place = 1
ORDER BY n_winning_moves, height;
