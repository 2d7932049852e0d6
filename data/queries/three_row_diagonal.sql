-- For which p is (p, n, n) a P-position (OEIS A029900)?
-- Needs: chomp enumerate 3x400
SELECT row2 AS n, row1 AS p
FROM p_positions(3, 400)
WHERE row2 = row3
ORDER BY n;
