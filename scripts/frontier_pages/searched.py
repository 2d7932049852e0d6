"""The boards that are too large to finish, but have a proved move."""

from math import comb

from frontier_jobs.records import csv_text

from .evidence import Evidence
from .prose import Result, Table, duration, rounded_down

SIDES = [30, 40, 60, 100, 200]
HEADLINE_SIDES = [100, 200]

Move = tuple[int, int, int, int, int, bool, str]


def moves_of(evidence: Evidence) -> list[Move]:
    """A theorem gives the move of a square, so those are left out."""
    hooks = evidence.hooks
    return [
        (height, width, row, col, complete, hooks.is_confirmed((height, width), (row, col)), hook)
        for height, width, row, col, complete, hook in hooks.moves
        if height < width
    ]


def moves_csv(moves: list[Move]) -> str:
    header = ("height", "width", "bite_row", "bite_col", "complete", "confirmed", "hook")
    return csv_text([header, *((*move[:5], int(move[5]), move[6]) for move in moves)])


def counts(evidence: Evidence, side: int) -> tuple[int, int, int]:
    """How many boards have 2 <= height < width <= side, and how many of them are finished and searched."""
    finished = sum(max(min(width, side) - height, 0) for height, width in evidence.widths.items() if height > 1)
    return comb(side - 1, 2), finished, sum(height < width <= side for height, width in evidence.hooks.wins)


def result(evidence: Evidence, moves: list[Move]) -> Result | None:
    if not moves:
        return None

    def row(side: int) -> list[object]:
        boards, finished, searched = counts(evidence, side)
        return [side, *(f"{count:,}" for count in (boards, finished, searched, boards - finished - searched))]

    near, far = HEADLINE_SIDES
    (boards, finished, searched), (_, *known_far) = counts(evidence, near), counts(evidence, far)
    claim = (
        f"**{finished + searched:,} of the {boards:,} boards with $2 <= height < width <= {near}$ have a proved "
        f"winning first move**, though only {finished:,} of them are solved whole. Up to width {far}, "
        f"{sum(known_far):,} have one."
    )
    header = ["widths up to", "boards", "finished", "searched", "no known move"]
    in_all = (
        f"The table counts the boards with $2 <= height < width$. At any size, {len({move[:2] for move in moves}):,} "
        "searched boards are not square. A searched board may have other moves than those that are known."
    )
    positions = sum(search.positions for search in evidence.searches)
    method = (
        "A first move wins exactly if its hook is P, and one solved hook decides every hook that fits in it. `chomp "
        "search` takes first the hooks that promise most moves for their cost, so it does not solve every hook below "
        f"some size. All the searches together solved {evidence.hooks.count:,} hooks, and classified "
        f"{rounded_down(positions)} positions in {duration(sum(search.seconds for search in evidence.searches))}."
    )
    confirmed = sum(move[5] for move in moves)
    check = (
        "Each hook was compared with every other hook and every finished board that decides one of the same first "
        f"moves, and all agree. Of the {len(moves):,} moves on searched boards that are not square, {confirmed:,} are "
        "confirmed. The positions of a hook are not kept, so they have had no full check. `searched_moves.csv` says "
        "which moves are confirmed, and names for each move a hook that proves it."
    )
    return Result("Searched boards", [claim], [in_all, Table(header, [row(side) for side in SIDES])], method, [check])
