"""The boards that are too large to finish, but have a proved move."""

from math import comb

from frontier_jobs.records import csv_text

from .evidence import IS_SEARCH, Evidence
from .prose import Board, Result, Table, duration, rounded_down
from .standing import tally

SIDES = [30, 40, 60, 100, 200]
HEADLINE_SIDES = [100, 200]

Move = tuple[int, int, int, int, int, int, str]


def moves_of(evidence: Evidence) -> list[Move]:
    """A theorem gives the move of a square, so those are left out."""
    return [
        (height, width, row, col, complete, int((height, width, row, col) not in evidence.unconfirmed), hook)
        for height, width, row, col, complete, hook in evidence.hooks.moves
        if height < width
    ]


def moves_csv(moves: list[Move]) -> str:
    return csv_text([("height", "width", "bite_row", "bite_col", "complete", "confirmed", "hook"), *moves])


def extent(evidence: Evidence) -> Table:
    """The searches that ran to their end, each with the greatest bound on its hooks."""
    bounds: dict[str, list[str]] = {}
    for run in evidence.finished_runs(IS_SEARCH):
        words, _, bound = run.partition(" --max-positions ")
        bounds.setdefault(words, []).extend(bound.split()[:1])
    rows = [[f"`{words}`", max(bounds[words], key=float, default="")] for words in sorted(bounds)]
    return Table(["`chomp search`", "`--max-positions`"], rows)


def finished_up_to(evidence: Evidence, side: int) -> list[Board]:
    return [board for board in evidence.finished() if board[1] <= side]


def searched_up_to(evidence: Evidence, side: int) -> list[Board]:
    return [board for board in evidence.hooks.wins if board[1] <= side]


def without_a_theorem(boards: list[Board]) -> int:
    """How many have 2 <= height < width."""
    return sum(1 < height < width for height, width in boards)


def result(evidence: Evidence, moves: list[Move]) -> Result | None:
    if not moves:
        return None

    def row(side: int) -> list[object]:
        boards, finished, searched = comb(side + 1, 2), finished_up_to(evidence, side), searched_up_to(evidence, side)
        known = without_a_theorem(finished + searched)
        counts = boards, len(finished), len(searched), boards - len(finished) - len(searched), known
        return [side, *(f"{count:,}" for count in counts)]

    near, far = HEADLINE_SIDES
    known = {it: without_a_theorem(finished_up_to(evidence, it) + searched_up_to(evidence, it)) for it in (near, far)}
    boards = [it for it in finished_up_to(evidence, far) + searched_up_to(evidence, far) if 1 < it[0] < it[1]]
    standing = tally("those {} results", map(max, evidence.standings.of_moves(boards).values()))
    claim = (
        f"**{known[near]:,} of the {comb(near - 1, 2):,} boards with $2 <= height < width <= {near}$ have a proved "
        f"winning first move**, though only {without_a_theorem(finished_up_to(evidence, near)):,} of them are solved "
        f"whole. Up to width {far}, {known[far]:,} have one. {standing}"
    )
    header = ["widths up to", "boards", "finished", "searched", "neither", "with a move, $2 <= height < width$"]
    squares = sum(height == width for height, width in evidence.hooks.wins)
    in_all = (
        f"There are {len(evidence.hooks.wins):,} searched boards, of which {squares:,} are squares. A searched board "
        "may have other moves than those that are known. The table counts the boards with $height <= width$. Its last "
        "column leaves out the squares and the single rows, whose moves a theorem gives."
    )
    positions, seconds = evidence.effort()
    method = (
        "A first move wins exactly if its hook is P, and one solved hook decides every hook that fits in it. `chomp "
        "search` takes first the hooks that promise most moves for their cost, so it does not solve every hook below "
        f"some size. All the searches together solved {evidence.hooks.count:,} hooks, and classified "
        f"{rounded_down(int(positions))} positions in {duration(seconds)}."
    )
    confirmed = sum(move[5] for move in moves)
    checked = sum(evidence.standings.is_checked[move[:2]][move[2:4]] for move in moves)
    check = (
        "Each hook was compared with every other hook and every finished board that decides one of the same first "
        f"moves, and all agree. Of the {len(moves):,} moves on searched boards that are not square, {confirmed:,} are "
        f"confirmed, and {checked:,} rest on a hook that has passed the full check. `searched_moves.csv` says "
        "which moves are confirmed, and names for each move a hook that proves it."
    )
    return Result("Searched boards", [claim], [in_all, Table(header, [row(side) for side in SIDES])], method, [check])
