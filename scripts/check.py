#!/usr/bin/env python3
"""A second checker of a census database, for a sceptical referee.

It needs only the standard library and docs/database.md, and shares no code with chomp. It decodes the packed
data, checks the definition of a P-position, and works out the boards and the verdicts of shapes again.

    scripts/check.py data/chomp.db                  the narrow end of each strip in full, and samples of the rest
    scripts/check.py big.db --positions 5000000     a wider end in full
"""

import argparse
import random
import sqlite3
import struct
import sys
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, groupby
from math import comb
from pathlib import Path

Rows = tuple[int, ...]  # The lengths of the rows that are not empty, longest first.
IsP = Callable[[Rows], bool]


@dataclass
class Reach:
    """What has been checked."""

    positions: int = 0
    samples: int = 0
    boards: set[tuple[int, int]] = field(default_factory=set)
    shapes: dict[str, tuple[int, int]] = field(default_factory=dict)  # To which width, of how many.


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        sys.exit(f"MISMATCH: {otherwise}")


def parse(text: str) -> Rows:
    """Reads 5^2,3 as (5, 5, 3)."""
    runs = (run.partition("^") for run in text.split(",") if run)
    return tuple(int(length) for length, _, count in runs for _ in range(int(count or 1)))


def transpose(rows: Rows) -> Rows:
    return tuple(sum(length > column for length in rows) for column in range(max(rows, default=0)))


def starts(caps: Rows, ways_after: list[int]) -> list[list[int]]:
    """For each part and each v, how many ways go on from that part with a value below v.

    `ways_after[v]` is the number of ways to go on after a last part of v. Its last entry stands for all larger v.
    """
    table: list[list[int]] = []
    for cap in reversed(caps):
        table.insert(0, [0, *accumulate(ways_after[min(value, len(ways_after) - 1)] for value in range(cap + 1))])
        ways_after = table[0][1:]
    return table


class Strip:
    """The positions of one layout up to a width, and their ranks. The layout of boards is their height."""

    def __init__(self, key: int, layout: str, width: int) -> None:
        self.key, self.layout, self.width = key, layout, width
        self.chunks = "chunks" if layout.isdigit() else "shape_chunks"
        above, _, leg = layout.removeprefix("w^").partition("|")
        top, _, rest = above.partition(",")
        caps, columns = (width,) * int(top) + tuple(min(cap, width) for cap in parse(rest)), parse(leg)
        self.outline = caps + transpose(columns[:width])
        self.legs = [starts(columns[:count], [1]) for count in range(len(columns) + 1)]
        self.rows = starts(caps, [table[0][-1] if table else 1 for table in self.legs])
        self.end = self.rows[0][-1]
        self.name = f"{layout}x{width}" if layout.isdigit() else f"{layout} to width {width}"

    def leg_under(self, rows: Rows) -> list[list[int]]:
        last_row = rows[len(self.rows) - 1] if len(rows) >= len(self.rows) else 0
        return self.legs[min(last_row, len(self.legs) - 1)]

    def rank(self, rows: Rows) -> int:
        parts = rows[: len(self.rows)] + transpose(rows[len(self.rows) :])
        return sum(row[part] for row, part in zip(self.rows + self.leg_under(rows), parts, strict=False))

    def unrank(self, place: int) -> Rows:
        def take(table: list[list[int]]) -> Iterator[int]:
            nonlocal place
            for row in table:
                part = bisect_right(row, place) - 1
                place -= row[part]
                yield part

        rows = tuple(length for length in take(self.rows) if length)
        return rows + transpose(tuple(take(self.leg_under(rows))))


def moves(rows: Rows) -> Iterator[tuple[tuple[int, int], Rows]]:
    """Each bite but the poison, with what it leaves."""
    for row in reversed(range(len(rows))):
        for kept in range(1 if row == 0 else 0, rows[row]):
            yield (row + 1, kept + 1), rows[:row] + tuple(min(length, kept) for length in rows[row:] if kept)


def decode(strip: int, first: int, end: int, checksum: int, data: bytes) -> list[int]:
    """The ranks of the P-positions in one chunk."""
    name = f"the chunk of strip {strip} for ranks {first}..{end}"
    require(zlib.crc32(struct.pack("<3Q", strip, first, end) + data) == checksum, f"{name} fails its checksum")
    count, order, split = struct.unpack_from("<HBH", data)
    mantissas, unary = (int.from_bytes(part, "little") for part in (data[5 : 5 + split], data[5 + split :]))
    require(unary.bit_count() == count, f"{name} is malformed")
    ranks, following = [], first
    for _ in range(count):
        zeros = (unary & -unary).bit_length() - 1
        unary >>= zeros + 1
        mantissas, low = mantissas >> order + zeros, mantissas & (1 << order + zeros) - 1
        ranks.append(following + (1 << order + zeros) + low - (1 << order))
        following = ranks[-1] + 1
    require(mantissas == 0 and following <= end, f"{name} is malformed")
    return ranks


def check_definition(rows: Rows, is_p: IsP) -> None:
    has_winning_move = any(is_p(left) for _, left in moves(rows))
    require(is_p(rows) != has_winning_move, f"the position {rows} breaks the definition")


def check_board(db: sqlite3.Connection, height: int, width: int, count: int, bites: set[tuple[int, int]]) -> None:
    if height > width:
        height, width, bites = width, height, {(col, row) for row, col in bites}
    where = f"WHERE height = {height} AND width = {width}"
    row = db.execute(f"SELECT n_positions, n_p_positions, n_winning_moves FROM boards {where}").fetchone()
    expected = (comb(height + width, height) - 1, count, len(bites))
    require(row == expected, f"the row of {height}x{width} says {row}, but the packed data gives {expected}")
    listed = set(db.execute(f"SELECT bite_row, bite_col FROM winning_moves {where}"))
    require(listed == bites, f"{height}x{width} lists the moves {listed}, but the packed data gives {bites}")


def check_boards(db: sqlite3.Connection, strip: Strip, p_positions: set[Rows], reach: Reach) -> None:
    sizes = Counter((len(rows), rows[0]) for rows in p_positions)
    for height in range(1, len(strip.outline) + 1):
        count = 0
        for top in range(1, strip.width + 1):
            count += sum(sizes[rows, top] for rows in range(1, height + 1))
            check_board(db, height, top, count, {bite for bite, left in moves((top,) * height) if left in p_positions})
            reach.boards.add((min(height, top), max(height, top)))


def read_verdicts(db: sqlite3.Connection) -> Iterator[tuple[str, int, int, set[Rows]]]:
    """Each finished shape, with its numbers of positions and P-positions, and its P hooks."""
    columns = "shape, n_positions, n_p_positions, checksum, record"
    for name, positions, count, checksum, record in db.execute(
        f"SELECT {columns} FROM shapes LEFT JOIN shape_verdicts USING (shape)"
    ):
        is_sound = record is not None and zlib.crc32(name.encode() + record) == checksum
        require(is_sound, f"the verdicts of {name} fail their checksum")
        hooks = {(w,) * a + (t,) * b for w, a, t, b in struct.iter_unpack("<4I", record[16:])}
        require(struct.unpack_from("<2Q", record) == (count, len(hooks)), f"the row of {name} differs from its record")
        yield name, positions, count, hooks


def check_verdicts(db: sqlite3.Connection, strip: Strip, p_positions: set[Rows], reach: Reach) -> None:
    """Checks each shape of this layout, turned either way, as far as the strip is wide."""
    for name, positions, count, hooks in read_verdicts(db):
        for shape, turned in [(parse(name), hooks), (transpose(parse(name)), set(map(transpose, hooks)))]:
            if shape != (whole := Strip(strip.key, strip.layout, shape[0])).outline:
                continue
            width = min(whole.width, strip.width)
            inside = {rows for rows in p_positions if rows[0] <= width}
            packed = {rows for rows in inside if len(list(groupby(rows))) == 2}
            wrong = packed ^ {hook for hook in turned if hook[0] <= width}
            require(not wrong, f"the verdicts of {name} and the packed data differ on {min(wrong, default=())}")
            counts_hold = positions == whole.end - 1 and (width < whole.width or count == len(inside))
            require(counts_hold, f"the counts of {name} differ from the packed data")
            print(f"strip {strip.layout}: the verdicts of {name}, to width {width} of {whole.width}")
            reach.shapes[name] = max(reach.shapes.get(name, (0, 0)), (width, whole.width))


def check_all(db: sqlite3.Connection, strip: Strip) -> set[Rows]:
    """Checks every chunk and position of a strip. Returns the P-positions."""
    covered, p_positions = 0, set[Rows]()
    query = f"SELECT strip, first_rank, end_rank, checksum, data FROM {strip.chunks} WHERE strip = ? ORDER BY end_rank"
    for chunk in db.execute(query, [strip.key]):
        require(chunk[1] == covered, f"strip {strip.layout} has a gap or an overlap at rank {covered}")
        p_positions.update(strip.unrank(place) for place in decode(*chunk) if place < strip.end)
        if (covered := chunk[2]) >= strip.end:
            break
    require(covered >= strip.end, f"strip {strip.layout} has no chunk at rank {covered}")
    require(() not in p_positions, f"strip {strip.layout} lists the empty position")
    for place in range(1, strip.end):
        check_definition(strip.unrank(place), p_positions.__contains__)
    return p_positions


def check_samples(db: sqlite3.Connection, strip: Strip, samples: int, rng: random.Random) -> None:
    """Checks random positions of the whole strip, each with a P-position that it has a move to."""
    query = f"SELECT first_rank, end_rank FROM {strip.chunks} WHERE strip = ? AND end_rank > ? ORDER BY 2 LIMIT 1"

    @lru_cache(maxsize=256)
    def p_ranks(first: int, end: int) -> set[int]:
        read = f"SELECT checksum, data FROM {strip.chunks} WHERE strip = ? AND end_rank = ?"
        return set(decode(strip.key, first, end, *db.execute(read, [strip.key, end]).fetchone()))

    def is_p(rows: Rows) -> bool:
        place = strip.rank(rows)
        span = db.execute(query, [strip.key, place]).fetchone()
        require(span is not None and span[0] <= place, f"no chunk holds the position {rows}")
        return place in p_ranks(*span)

    for _ in range(samples):
        rows = strip.unrank(rng.randrange(1, strip.end))
        check_definition(rows, is_p)
        check_definition(next((left for _, left in moves(rows) if is_p(left)), rows), is_p)


def conclude(db: sqlite3.Connection, reach: Reach, positions: int) -> None:
    """Says how much of the database has been checked, so that a part never passes for the whole."""
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_schema")}

    def count(table: str) -> int:
        return int(db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]) if table in tables else 0

    shares = [
        ("stored positions", reach.positions, positions),
        ("boards", len(reach.boards), count("boards")),
        ("shapes", sum(width == whole for width, whole in reach.shapes.values()), count("shapes")),
        ("nim-values", 0, count("nim_values") + count("shape_nim_values")),
    ]
    checked = ", ".join(f"{done} of {total} {what}" for what, done, total in shares if total)
    if all(done == total for _, done, total in shares):
        print(f"no mismatch in the whole: {checked}")
        return
    for name, (width, whole) in reach.shapes.items():
        if width < whole:
            print(f"only {width} of the {whole} columns of {name} were reached")
    if reach.positions < positions:
        print(f"{reach.samples} random positions were drawn; raise --positions to check more in full")
    print(f"only a part was checked, with no mismatch in it: {checked}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("database", type=Path, nargs="?", default=Path("data/chomp.db"))
    parser.add_argument("--positions", type=int, default=100_000, help="the most to check in full in each strip")
    parser.add_argument("--samples", type=int, default=10, help="how many random positions of a larger strip")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    db = sqlite3.connect(f"{options.database.resolve().as_uri()}?mode=ro", uri=True)
    header = [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")]
    if header not in ([1128811856, 1], [1128811856, 2], [1128811856, 3]):
        sys.exit(f"{options.database} is not a census of format 1, 2 or 3")
    strips = db.execute("SELECT strip, CAST(strip AS TEXT), width FROM strips WHERE width > 0 ORDER BY 1").fetchall()
    if header[1] >= 2:
        strips += db.execute("SELECT strip, layout, width FROM shape_strips WHERE width > 0 ORDER BY 2")
    if not strips:
        sys.exit(f"{options.database} holds no packed positions, so there is nothing to check")
    reach, positions = Reach(), 0
    for key, layout, width in strips:
        whole = Strip(key, layout, width)
        positions += whole.end - 1
        narrow = Strip(key, layout, max(1, bisect_right(whole.rows[0], options.positions + 1) - 2))
        p_positions = check_all(db, narrow)
        (check_boards if layout.isdigit() else check_verdicts)(db, narrow, p_positions, reach)
        reach.positions += narrow.end - 1
        print(f"strip {layout}: all {narrow.end - 1} positions of {narrow.name} ({len(p_positions)} are P)")
        if narrow.width < width:
            check_samples(db, whole, options.samples, random.Random(options.seed))
            reach.samples += options.samples
            print(f"strip {layout}: only {options.samples} random positions of {whole.name}, and a reply to each")
    conclude(db, reach, positions)


if __name__ == "__main__":
    try:
        main()
    except (sqlite3.Error, struct.error, TypeError, ValueError) as error:
        sys.exit(f"cannot read the database: {error}")
