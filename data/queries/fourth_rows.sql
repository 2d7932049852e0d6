-- What is the fourth row of the n-th P-position of at most four rows (OEIS A395126)?
-- Needs: chomp enumerate 4x40
SELECT row_number() OVER (ORDER BY row1, row2, row3, row4) AS n, row4, position
FROM p_positions(4, 40)
ORDER BY n;
