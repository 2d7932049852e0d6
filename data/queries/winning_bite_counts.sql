-- How many winning bites can a position within 4x20 have, and which is the smallest with each number?
-- Needs: chomp enumerate 4x20
WITH counted AS (
  SELECT a.value || ',' || b.value || ',' || c.value || ',' || d.value AS position,
         a.value + b.value + c.value + d.value AS squares,
         json_array_length(winning_moves_of(a.value, b.value, c.value, d.value)) AS n_winning_bites
  FROM generate_series(1, 20) AS a, generate_series(0, a.value) AS b,
       generate_series(0, b.value) AS c, generate_series(0, c.value) AS d
)
SELECT n_winning_bites, count(*) AS n_positions, min(squares) AS fewest_squares, position AS such_as
FROM counted
GROUP BY n_winning_bites;
