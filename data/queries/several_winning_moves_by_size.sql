-- How many positions of n squares have more than one winning move?
-- Needs: no database
SELECT value AS n, sum(json_array_length(winning_moves_of(position)) > 1) AS positions
FROM generate_series(1, 40), positions_of_size(value)
GROUP BY value;
