"""The files in which the jobs leave their results, their reports and their costs."""

import csv
import io
import lzma
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import TypeVar

from harness import REPOSITORY, select

FRONTIER = REPOSITORY / "results/frontier"
SUMMARY = FRONTIER / "frontier.db"
"""The finished boards."""
KNOWN = FRONTIER / "known.db.xz"
"""Those, the hooks, the nim-values and the packed boards of three rows. It is too large to keep unpacked."""
COSTS = FRONTIER / "costs.csv"
REPORTS = FRONTIER / "verified.txt"
PROOFS = FRONTIER / "proofs.csv"
PROOF_REPORTS = FRONTIER / "proofs.txt"
TOO_LARGE = FRONTIER / "too_large.csv"
THREE_ROWS = FRONTIER / "three_rows.csv.xz"


@dataclass(frozen=True)
class Cost:
    """A strip that passed `chomp verify`."""

    limit: str
    positions: int
    p_positions: int
    seconds: float
    peak_memory_bytes: int
    disk_bytes: int
    verify_seconds: float
    cpu: str
    kernel: str


@dataclass(frozen=True)
class Proof:
    """A run of `chomp enumerate` that passed the full check, by `--check` or by `chomp verify --full all`."""

    limit: str
    positions_checked: int
    seconds: float
    disk_bytes: int
    verify_seconds: float
    cpu: str
    kernel: str


@dataclass(frozen=True)
class Need:
    """The dry run of a strip that the disk could not hold."""

    limit: str
    positions: int
    seconds: float
    memory_bytes: int
    disk_bytes: int
    free_disk_bytes: int
    threads: int
    kernel: str


Row = TypeVar("Row", Cost, Proof, Need)


def replace_bytes(path: Path, content: bytes) -> None:
    """A stop leaves the old content or the new, never a part."""
    draft = path.with_name(f"{path.name}.new")
    draft.write_bytes(content)
    os.replace(draft, path)


def replace_text(path: Path, text: str) -> None:
    replace_bytes(path, text.encode())


def unpack_known(path: Path) -> None:
    """Writes nothing if nothing is known yet."""
    if KNOWN.exists():
        replace_bytes(path, lzma.decompress(KNOWN.read_bytes()))
    elif SUMMARY.exists():
        replace_bytes(path, SUMMARY.read_bytes())


@contextmanager
def copy_of_known() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        unpack_known(copy := Path(folder) / KNOWN.stem)
        yield copy


def checked_boards(database: Path) -> list[tuple[int, int]]:
    """The widest board of each height that the table `checks` names. A file of an earlier format has no such table."""
    if not select(database, "SELECT 1 FROM sqlite_master WHERE name = 'checks'"):
        return []
    width = "CAST(substr(shape, instr(shape, 'x') + 1) AS INT)"
    return select(database, f"SELECT CAST(shape AS INT), max({width}) FROM checks WHERE shape LIKE '%x%' GROUP BY 1")


def is_within(board: tuple[int, int], limits: list[tuple[int, int]]) -> bool:
    """Each limit has height <= width, and the board may lie either way."""
    return any(min(board) <= height and max(board) <= width for height, width in limits)


def csv_text(rows: list[tuple[object, ...]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def read_rows(path: Path, kind: type[Row]) -> list[Row]:
    rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines()) if path.exists() else []
    return [kind(*(field.type(row[field.name]) for field in fields(kind) if callable(field.type))) for row in rows]


def read_packed(path: Path) -> list[list[str]]:
    """The rows under the header of a packed CSV file."""
    # One period of offsets can be longer than the usual limit on a field.
    csv.field_size_limit(2**30)
    return list(csv.reader(lzma.decompress(path.read_bytes()).decode().splitlines()[1:] if path.exists() else []))


def read_three_rows() -> list[tuple[int, int, int]]:
    """The width, and the row and column bitten, of each winning first move on three rows."""
    return [(int(width), int(row), int(col)) for width, row, col in read_packed(THREE_ROWS)]


def families_file(rows: int) -> Path:
    return FRONTIER / f"families_{rows}_rows.csv.xz"


def read_families(rows: int) -> list[list[str]]:
    """The lower rows, start, period and offsets of each family of at most so many rows."""
    return read_packed(families_file(rows))


def add_row(path: Path, row: Row) -> None:
    """It replaces an earlier row of the same limit."""
    header = tuple(field.name for field in fields(row))
    others: list[Row] = [it for it in read_rows(path, type(row)) if it.limit != row.limit]
    replace_text(path, csv_text([header, *map(astuple, [*others, row])]))


def add_report(path: Path, commands: str, output: str) -> None:
    """Keeps one report for the same commands, even if a stop had them run twice."""
    heading = f"== {commands}\n"
    earlier = re.split(r"(?m)^(?=== )", path.read_text(encoding="utf-8")) if path.exists() else []
    replace_text(path, "".join(text for text in earlier if not text.startswith(heading)) + f"{heading}{output}\n")
