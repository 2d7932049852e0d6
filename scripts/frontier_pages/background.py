"""The terms and the earlier work, which the frontier's page and the note share."""

from .evidence import published
from .prose import Board, name

EKHAD_AND_ZEILBERGER = (14, 14)
LONG_PERIODS = (50_000, 11_036)
"""The last third row in dannguyen111/chomp, and the first there with period 6."""

STANDINGS = (
    "A result is a **theorem in Lean** if that proof assistant has proved it from the rules. It is **fully checked** "
    "if a second program has tried the definition on every position that it rests on, and the database records that. "
    "It is **computed twice** if two runs that lay out the positions differently agree on it, and otherwise "
    "**computed once**. Each result is counted under the first of these that applies."
)
TERMS = [
    "A board is HEIGHTxWIDTH, and a bite is (row, column), counted from the poison at (1,1). A position is **P** if "
    "the player to move loses. A first move off the top row and the left column leaves a **hook**, a position with two "
    "different row lengths. A board is **finished** if all its positions are classified. It is **searched** if it is "
    "not finished, but one of its first moves is proved to win.",
    "A **strip** is all the positions of at most so many rows, and a position's **rank** is its place in the strip. A "
    "board that is computed in two strips, or a hook that is computed as it stands and mirrored, is computed under "
    "different ranks. A verdict on a first move is **confirmed** if one computation has held its hook as it stands, "
    "and another has held the mirror.",
    "The **full check** shares no solving code with the solver. It shows of every position "
    "of a strip that it is listed as P exactly if none of its bites leaves a listed position. By induction on the "
    "number of squares, the list is then right.",
    STANDINGS,
]


def boards_in(file: str) -> list[Board]:
    return [(int(height), int(width)) for height, width, *_ in published(file)]


def earlier_work() -> list[str]:
    kitatai, strips = max(boards_in("kitatai_winning_moves.csv")), boards_in("several_winning_moves_complete.csv")
    strips, several = [board for board in strips if board[0] < board[1]], boards_in("several_winning_moves.csv")
    counted = max(boards_in("p_position_counts.csv"), key=lambda board: board[1])
    triple = name(max(several, key=several.count))
    periods_to, first_six = LONG_PERIODS
    return [
        f"Ekhad and Zeilberger [@ekhad] tabulated the winning moves to {name(EKHAD_AND_ZEILBERGER)} and asked for a "
        f"board with three. Kitatai's table [@kitatai] goes to {name(kitatai)}. Dabish [@dabish] published the three "
        f"moves of {triple} in July 2026, from a computation that is not checked in Lean. Padhi's later paper [@padhi] "
        f"has that board too, and lists the boards with several in strips from {name(min(strips))} to "
        f"{name(max(strips))}. Garg [@garg] counted the P-positions of {name(counted)}.",
        "Sheiner [@sheiner] proved that every $3 x n$ board has exactly one winning first move, and gave a proof in "
        "Lean. Byrnes [@byrnes] proved that the P-positions $(p,q,r)$ with one third row $r$ either end, or have "
        "$p - q$ periodic from some $q$ on. Friedman and Landsberg [@friedman] described the geometry of those "
        "P-positions, and predicted from it where the winning moves of three rows lie. Brouwer's page [@brouwer] has "
        "long computations on three rows, with the periods that Nivasch found. dannguyen111 [@dannguyen] computed the "
        f"periods to $r$ = {periods_to:,}, and found the first period 6 at $r$ = {first_six:,}.",
        "This census agrees with Kitatai's whole table, Padhi's whole list and Garg's counts. Those figures, and all "
        "others in `data/published`, are **model-transcribed**: a language model copied them from their sources. "
        "Every comparison with published figures is with those copies.",
    ]
