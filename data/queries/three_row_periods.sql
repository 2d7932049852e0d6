-- For which third rows r does p - q in the P-positions (p, q, r) end up cycling, and with what period?
-- Needs: no database
-- Each period is proved. Raise the 450 for more rows r.
SELECT CAST(lower_rows AS INTEGER) AS r, period, min(value) AS least_excess, max(value) AS most_excess
FROM families(450) CROSS JOIN json_each(offsets)
WHERE period > 1
GROUP BY r;
