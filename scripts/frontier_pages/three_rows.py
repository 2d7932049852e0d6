"""The winning first moves of three long rows, and how far they stray from straight lines."""

import math
from collections import Counter

from frontier_jobs.records import SUMMARY, THREE_ROWS

from .evidence import Evidence, published
from .prose import Result, Table, name
from .standing import tally

ROOT_TWO = math.sqrt(2)
ALPHA, BETA = 1 + 1 / ROOT_TWO, 1 + ROOT_TWO
PUBLISHED_FORMULAS = {"A029901": "n - βk", "A029902": "c - 1 - αk"}
LAST_DIGIT = 0.001

Move = tuple[int, int, int]
"""A width, and the row and column bitten."""
Bound = tuple[float, int]
"""A value, and the width at which it is met."""


def bounds(values: list[Bound]) -> tuple[Bound, Bound]:
    """The least and the greatest, rounded outward."""
    (least, at_least), (greatest, at_greatest) = min(values), max(values)
    return (math.floor(least * 1000) / 1000, at_least), (math.ceil(greatest * 1000) / 1000, at_greatest)


def in_row(moves: list[Move], row: int) -> list[tuple[int, int]]:
    """The width and the column of each move in that row."""
    return [(width, col) for width, bite_row, col in moves if bite_row == row]


def ranges(moves: list[Move]) -> dict[tuple[int, str], tuple[Bound, Bound]]:
    """By the row bitten and the formula."""
    second, third = (list(enumerate(in_row(moves, row), 1)) for row in (2, 3))
    return {
        (2, "c - n/α"): bounds([(col - width / ALPHA, width) for _, (width, col) in second]),
        (2, "n - αk"): bounds([(width - ALPHA * k, width) for k, (width, _) in second]),
        (3, "c - n/√2"): bounds([(col - width / ROOT_TWO, width) for _, (width, col) in third]),
        (3, "n - βk"): bounds([(width - BETA * k, width) for k, (width, _) in third]),
        (3, "c - 1 - αk"): bounds([(col - 1 - ALPHA * k, width) for k, (width, col) in third]),
    }


def compare_with_summary(evidence: Evidence, moves: list[Move]) -> int:
    """The width up to which both hold the moves."""
    width = min(evidence.widths.get(3, 0), moves[-1][0])
    query = "SELECT width, bite_row, bite_col FROM winning_moves_both_ways WHERE height = 3 AND width <= ?"
    if sorted(evidence.db.execute(query, (width,))) != [move for move in moves if move[0] <= width]:
        raise SystemExit(f"the moves in {THREE_ROWS} differ from those in {SUMMARY}; keep both, and report it")
    return width


def compare_with_brouwer(moves: list[Move]) -> str:
    """Nothing, if the moves end before his do."""
    agreed = []
    for sequence, limit, lower, upper in published("three_row_lines.csv"):
        if moves[-1][0] < int(limit):
            return ""
        formula = PUBLISHED_FORMULAS[sequence]
        ours = ranges([move for move in moves if move[0] < int(limit)])[3, formula]
        # He does not say how he rounds.
        if round(max(abs(ours[0][0] - float(lower)), abs(ours[1][0] - float(upper))), 6) > LAST_DIGIT:
            raise SystemExit(f"the bounds of {sequence} differ from Brouwer's: {ours}; report it")
        agreed.append(f"${lower}$ and ${upper}$ for ${formula}$")
    return (
        f" Within Brouwer's widths, the bounds are within ${LAST_DIGIT}$ of his, as model-transcribed: "
        f"{', and '.join(agreed)}."
    )


def result(evidence: Evidence, moves: list[Move]) -> Result | None:
    if not in_row(moves, 3):
        return None
    last, found, earlier = moves[-1][0], ranges(moves), int(published("three_row_lines.csv")[0][1])
    counts = Counter(width for width, _, _ in moves)
    for width in range(1, last + 1):
        if counts[width] != 1:
            raise SystemExit(f"{name((3, width))} has {counts[width]} moves, against Sheiner's theorem; report it")
    beside = "goes past" if last > earlier else "repeats a part of"
    standing = tally("the {} moves", (evidence.standings.of_board((3, width)) for width in range(1, last + 1)))
    claim = (
        f"**The winning first move of every board of three rows and up to {last:,} columns** is computed. This "
        f"{beside} Brouwer's computation [@brouwer], which ends at {earlier:,}. That each has exactly one is "
        f"Sheiner's theorem [@sheiner], of which this is a check. {standing}"
    )
    where = (
        f"On $3 x n$ the move is $(2,c)$ for {len(in_row(moves, 2)):,} widths and $(3,c)$ for "
        f"{len(in_row(moves, 3)):,}. Let $α = 1 + 1/√2$ and $β = 1 + √2$, and let $n$ be the $k$-th width that is won "
        "in that row. Friedman and Landsberg [@friedman] predicted these slopes. Each quantity below stays between its "
        "bounds, which are rounded outward. `three_rows.csv.xz` has every move."
    )
    rows = [
        [row, f"${formula}$", *(cell for bound, at in it for cell in (f"${bound:.3f}$", f"{at:,}"))]
        for (row, formula), it in found.items()
    ]
    table = Table(["row bitten", "quantity", "lower bound", "at width", "upper bound", "at width"], rows)
    method = f"`chomp enumerate 3x{last}` classifies every position of at most three rows. Only the moves are kept."
    is_proved = evidence.standings.checked_width(3) >= last
    check = (
        f"{'The whole strip passed the full check. ' if is_proved else ''}Up to width "
        f"{compare_with_summary(evidence, moves):,}, the moves equal those of the finished boards."
        f"{compare_with_brouwer(moves)}"
    )
    return Result("Three rows", [claim], [where, table], method, [check])
