-- How many positions of n squares have the nim-value k? (OEIS A401278)
-- Needs: no database
WITH counts AS MATERIALIZED (
  SELECT squares AS n, nim_value(position) AS k, count(*) AS positions
  FROM generate_series(1, 13), positions_of_size(value)
  GROUP BY 1, 2
)
SELECT size.value AS n, nim.value AS k, coalesce(positions, 0) AS positions
FROM generate_series(1, 13) AS size
JOIN generate_series(0, size.value - 1) AS nim
LEFT JOIN counts ON n = size.value AND k = nim.value
ORDER BY 1, 2;
