-- Which boards have more than one winning first move, and what are the moves?
-- Needs: chomp enumerate 14
SELECT height, width, n_winning_moves, bite_row, bite_col, position_left
FROM several_winning_moves
ORDER BY height, width, bite_row;
