#!/usr/bin/env python3
"""A second checker of a census database, for a sceptical referee.

It needs only the standard library and docs/database.md, and shares no code with chomp. It decodes the packed
data, checks the definition of a P-position, and works out the plain tables again.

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
from functools import lru_cache
from math import comb
from pathlib import Path

Rows = tuple[int, ...]  # Row lengths, padded with zeros to the height of the strip.
IsP = Callable[[Rows], bool]


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        sys.exit(f"MISMATCH: {otherwise}")


def rank(rows: Rows) -> int:
    return sum(comb(length + len(rows) - 1 - row, len(rows) - row) for row, length in enumerate(rows))


def unrank(place: int, height: int, width: int) -> Rows:
    if height == 0:
        return ()
    top = bisect_right(range(width + 1), place, key=lambda length: comb(length + height - 1, height)) - 1
    return (top, *unrank(place - comb(top + height - 1, height), height - 1, top))


def moves(rows: Rows) -> Iterator[tuple[tuple[int, int], Rows]]:
    """Each bite but the poison, with what it leaves."""
    for row in reversed(range(len(rows))):
        for kept in range(1 if row == 0 else 0, rows[row]):
            yield (row + 1, kept + 1), rows[:row] + tuple(min(length, kept) for length in rows[row:])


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


def check_all(db: sqlite3.Connection, strip: int, width: int) -> int:
    """Checks every chunk, position and board of a strip up to this width. Returns how many positions are P."""
    end, covered, p_positions = comb(strip + width, strip), 0, set[Rows]()
    query = "SELECT strip, first_rank, end_rank, checksum, data FROM chunks WHERE strip = ? ORDER BY end_rank"
    for chunk in db.execute(query, [strip]):
        require(chunk[1] == covered, f"strip {strip} has a gap or an overlap at rank {covered}")
        p_positions.update(unrank(place, strip, width) for place in decode(*chunk) if place < end)
        if (covered := chunk[2]) >= end:
            break
    require(covered >= end, f"strip {strip} has no chunk at rank {covered}")
    require((0,) * strip not in p_positions, f"strip {strip} lists the empty position")
    for place in range(1, end):
        check_definition(unrank(place, strip, width), p_positions.__contains__)
    sizes = Counter((strip - rows.count(0), rows[0]) for rows in p_positions)
    for height in range(1, strip + 1):
        count = 0
        for top in range(1, width + 1):
            count += sum(sizes[rows, top] for rows in range(1, height + 1))
            board = (top,) * height + (0,) * (strip - height)
            check_board(db, height, top, count, {bite for bite, left in moves(board) if left in p_positions})
    return len(p_positions)


def check_samples(db: sqlite3.Connection, strip: int, width: int, samples: int, rng: random.Random) -> None:
    """Checks random positions of the whole strip, each with a P-position that it has a move to."""
    query = "SELECT first_rank, end_rank FROM chunks WHERE strip = ? AND end_rank > ? ORDER BY end_rank LIMIT 1"

    @lru_cache(maxsize=256)
    def p_ranks(first: int, end: int) -> set[int]:
        row = db.execute("SELECT checksum, data FROM chunks WHERE strip = ? AND end_rank = ?", [strip, end])
        return set(decode(strip, first, end, *row.fetchone()))

    def is_p(rows: Rows) -> bool:
        span = db.execute(query, [strip, rank(rows)]).fetchone()
        require(span is not None and span[0] <= rank(rows), f"no chunk holds the position {rows}")
        return rank(rows) in p_ranks(*span)

    for _ in range(samples):
        rows = unrank(rng.randrange(1, comb(strip + width, strip)), strip, width)
        check_definition(rows, is_p)
        check_definition(next((left for _, left in moves(rows) if is_p(left)), rows), is_p)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("database", type=Path, nargs="?", default=Path("data/chomp.db"))
    parser.add_argument("--positions", type=int, default=100_000, help="the most to check in full in each strip")
    parser.add_argument("--samples", type=int, default=10, help="how many random positions of a larger strip")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    db = sqlite3.connect(f"{options.database.resolve().as_uri()}?mode=ro", uri=True)
    header = [db.execute(f"PRAGMA {field}").fetchone()[0] for field in ("application_id", "user_version")]
    if header not in ([1128811856, 1], [1128811856, 2]):
        sys.exit(f"{options.database} is not a census of format 1 or 2")
    strips = db.execute("SELECT strip, width FROM strips WHERE width > 0 ORDER BY strip").fetchall()
    if not strips:
        sys.exit(f"{options.database} holds no packed positions, so there is nothing to check")
    for strip, width in strips:
        narrow = max(1, sum(comb(strip + top, strip) - 1 <= options.positions for top in range(1, width + 1)))
        count = check_all(db, strip, narrow)
        print(f"strip {strip}: all {comb(strip + narrow, strip) - 1} positions of {strip}x{narrow} ({count} are P)")
        if narrow < width:
            check_samples(db, strip, width, options.samples, random.Random(options.seed))
            print(f"strip {strip}: only {options.samples} random positions of {strip}x{width}, and a reply to each")
    print("no mismatch")


if __name__ == "__main__":
    try:
        main()
    except (sqlite3.Error, struct.error, TypeError) as error:
        sys.exit(f"cannot read the database: {error}")
