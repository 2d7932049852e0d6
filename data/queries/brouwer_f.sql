-- What is Brouwer's f(q, r)? If f >= q, then (f, q, r) is a P-position, and otherwise no (p, q, r) is.
-- Needs: chomp enumerate 3x400
-- Once (f, f, r) is P, every longer second row is bitten back to it, and f stays as it is.
-- The width is enough, since f(q, r) <= q + r + 1.
SELECT value AS q, row3 AS r, row1 AS f
FROM p_positions(3, 400)
JOIN generate_series(row2, CASE WHEN row1 = row2 THEN 199 ELSE row2 END)
WHERE row2 <= 199
ORDER BY r, q;
