"""The terms and the earlier work, which the frontier's page and the note share."""

from .evidence import published
from .prose import Board, name

EKHAD_AND_ZEILBERGER = (14, 14)

TERMS = [
    "A board is HEIGHTxWIDTH, and a bite is (row, column), counted from the poison at (1,1). A position is **P** if "
    "the player to move loses. A first move off the top row and the left column leaves a **hook**, a position with two "
    "different row lengths. A board is **finished** if all its positions are classified. It is **searched** if it is "
    "not finished, but one of its first moves is proved to win.",
    "A **strip** is all the positions of at most so many rows, and a position's **rank** is its place in the strip. A "
    "board that is computed in two strips, or a hook that is computed as it stands and mirrored, is computed under "
    "different ranks. A verdict on a first move is **confirmed** if one computation has held its hook as it stands, "
    "and another has held the mirror.",
    "The **full check**, `chomp verify --full all`, shares no solving code with the solver. It shows of every position "
    "of a strip that it is listed as P exactly if none of its bites leaves a listed position. By induction on the "
    "number of squares, the list is then right.",
]


def boards_in(file: str) -> list[Board]:
    return [(int(height), int(width)) for height, width, *_ in published(file)]


def earlier_work() -> str:
    kitatai, strips = max(boards_in("kitatai_winning_moves.csv")), boards_in("several_winning_moves_complete.csv")
    strips, several = [board for board in strips if board[0] < board[1]], boards_in("several_winning_moves.csv")
    counted = max(boards_in("p_position_counts.csv"), key=lambda board: board[1])
    return (
        f"Ekhad and Zeilberger (2018) tabulated the winning moves to {name(EKHAD_AND_ZEILBERGER)} and asked for a "
        f"board with three. Kitatai's table (the GitHub repository Kitatai/chomp-memoized-search) goes to "
        f"{name(kitatai)}. J. S. Padhi (arXiv:2608.11290) found {name(max(several, key=several.count))}, and lists the "
        f"boards with several in strips from {name(min(strips))} to {name(max(strips))}. Garg (arXiv:2604.25952) "
        f"counted the P-positions of {name(counted)}. This census agrees with Kitatai's whole table, Padhi's whole "
        "list and Garg's counts."
    )
