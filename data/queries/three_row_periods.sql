-- For which third rows r does p - q in the P-positions (p, q, r) end up cycling, and with what period?
-- Needs: chomp enumerate 3x1200
-- A wider census shows more rows r. A period is what holds for 41 values of q, so it is evidence and not proof.
WITH census AS (
  SELECT max_width AS w FROM solved_widths WHERE height = 3
), tail AS MATERIALIZED (
  SELECT row3 AS r, row2 AS q, row1 - row2 AS excess
  FROM census CROSS JOIN p_positions(3, w)
  WHERE row2 BETWEEN w * 7 / 12 AND w * 7 / 12 + 40 AND row3 <= w * 3 / 8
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
