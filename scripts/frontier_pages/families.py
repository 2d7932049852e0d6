"""The infinite families: which periods occur, and how many families end."""

from collections import Counter
from dataclasses import dataclass

from frontier_jobs.records import families_file, read_families

from .background import LONG_PERIODS
from .evidence import Evidence, published
from .prose import Part, Result, Table, listed
from .three_rows import Move

NUMBERS = {3: "three", 4: "four", 5: "five", 6: "six"}


@dataclass(frozen=True)
class Family:
    lower_rows: tuple[int, ...]
    start: int | None
    period: int | None
    """None if it is not proved."""


def read(rows: int) -> list[Family]:
    """Those of exactly so many rows."""
    families = (
        Family(tuple(map(int, lower.split(","))), int(start) if start else None, int(period) if period else None)
        for lower, start, period, _ in read_families(rows)
    )
    return [family for family in families if len(family.lower_rows) == rows - 2]


def reach(rows: int, families: list[Family]) -> str:
    return f"{NUMBERS[rows]} rows with a third row of at most {families[-1].lower_rows[0]:,}"


def what_they_show(rows: int, families: list[Family]) -> list[Part]:
    counts, first = Counter(family.period for family in families), dict[int, Family]()
    for family in families:
        if family.period:
            first.setdefault(family.period, family)
    unproved = f", and {counts[None]:,} are not proved" if counts[None] else ""
    text = (
        f"Of the {len(families):,} families of {reach(rows, families)}, {counts[0]:,} end, which is "
        f"{100 * counts[0] / len(families):.1f} in a hundred{unproved}. The others have these periods. "
        f"`{families_file(rows).name}` has every family."
    )
    lines = [
        [f"{period:,}", f"{counts[period]:,}", ",".join(map(str, it.lower_rows)), f"{it.start:,}"]
        for period, it in sorted(first.items())
    ]
    return [text, Table(["period", "families", "first lower rows", "their start"], lines)]


def compare_with_first_moves(evidence: Evidence, families: list[Family], long_moves: list[Move]) -> int:
    """A winning bite below the second row leaves two equal top rows, so its family ends there. Counts such bites."""
    query = "SELECT height, width, bite_row, bite_col FROM winning_moves_both_ways WHERE height <= ?"
    moves = {*evidence.db.execute(query, (max(NUMBERS),)), *((3, *move) for move in long_moves)}
    proved, compared = {family.lower_rows: family for family in families if family.start}, 0
    for height, width, row, col in moves:
        family = proved.get((width,) * (row - 3) + (col - 1,) * (height - row + 1)) if row > 2 else None
        if family and (family.start, family.period) != (width + 1, 0):
            raise SystemExit(f"{family} disagrees with the bite ({row},{col}) on {height}x{width}; report it")
        compared += family is not None
    return compared


def compare_with_nivasch(families: list[Family]) -> str:
    """Nothing, if the families end before his do."""
    theirs = {int(row): int(period) for row, period in published("three_row_periods.csv")}
    if len(families) < max(theirs):
        return ""
    ours = {it.lower_rows[0]: it.period for it in families[: max(theirs)] if it.period not in (0, 1)}
    if ours != theirs:
        raise SystemExit("the periods of three rows differ from the published ones; report it")
    return f" The {len(theirs)} periods above 1 that Nivasch found [@brouwer], as model-transcribed, are among them."


def result(evidence: Evidence, long_moves: list[Move]) -> Result | None:
    if not (tables := {rows: families for rows in NUMBERS if (families := read(rows))}):
        return None
    every = [family for families in tables.values() for family in families]
    proved = sum(family.period is not None for family in every)
    which = "every one" if proved == len(every) else f"{proved:,} of them"
    claim = (
        f"**{len(every):,} infinite families of P-positions** are listed: those of "
        f"{listed(reach(rows, families) for rows, families in tables.items())}. A family has fixed rows from the third "
        f"on, and by Byrnes's theorem [@byrnes] it ends or becomes periodic. For {which}, the end or the period is "
        f"proved by a computation, which is made once. The earlier periods that we know [@dannguyen] are of three "
        f"rows, and end at a third row of {LONG_PERIODS[0]:,}."
    )
    terms = (
        "The **lower rows** of a family are its rows from the third on. Its **offset** at a second row is how much "
        "longer the top row is. The offsets have a least **period**, which holds from a least second row, the "
        "**start**. The first lower rows are the first in lexicographic order."
    )
    method = (
        "`chomp table families` follows each family until the top rows that are still taken, measured from the second "
        "row, are the same as one period earlier. The offsets then repeat for ever."
    )
    check = (
        "A winning first move below the second row leaves the last position of a family that ends. The tables hold "
        f"the families of {compare_with_first_moves(evidence, every, long_moves):,} such moves of the census, and "
        f"each ends there.{compare_with_nivasch(tables.get(3, []))}"
    )
    details = [part for rows, families in tables.items() for part in what_they_show(rows, families)]
    return Result("Infinite families", [claim], [terms, *details], method, [check])
