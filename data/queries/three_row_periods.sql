-- For which third rows r does p - q in the P-positions (p, q, r) end up cycling, and with what period?
-- Needs: chomp enumerate 3x1200
-- A period is what holds for q from 700 to 740, so it is evidence and not proof.
WITH tail AS MATERIALIZED (
  SELECT row3 AS r, row2 AS q, row1 - row2 AS excess
  FROM p_positions(3, 1200)
  WHERE row2 BETWEEN 700 AND 740 AND row3 <= 450
), periods AS (
  SELECT a.r, value AS period, min(a.excess) AS least_excess, max(a.excess) AS most_excess
  FROM tail AS a
  CROSS JOIN generate_series(1, 12)
  CROSS JOIN tail AS b ON b.r = a.r AND b.q = a.q + value
  GROUP BY a.r, value
  HAVING min(a.excess = b.excess)
)
SELECT r, min(period) AS period, least_excess, most_excess
FROM periods
GROUP BY r
HAVING min(period) > 1;
