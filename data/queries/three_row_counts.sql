-- How many P-positions fit in 3 x n (OEIS A029899), and how many of them are exactly n wide?
-- Needs: chomp enumerate 3x400
SELECT width AS n, n_p_positions, n_p_positions - lag(n_p_positions, 1, 0) OVER (ORDER BY width) AS exactly_n_wide
FROM boards_both_ways
WHERE height = 3
ORDER BY n;
