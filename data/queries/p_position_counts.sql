-- How many P-positions fit in the widest solved board of each height, and how rare are they?
-- Needs: chomp enumerate 14
SELECT height, width, n_positions, n_p_positions, round(100.0 * n_p_positions / n_positions, 3) AS percent
FROM solved_widths JOIN boards USING (height)
WHERE width = max_width
ORDER BY height;
