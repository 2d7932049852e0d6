"""What each strip of the frontier cost, beside what `--dry-run` foresaw on the same machine."""

import csv
import io
import os
import re
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from harness import measure


@dataclass(frozen=True)
class Forecast:
    time: str
    memory: str
    disk: str


@dataclass(frozen=True)
class Cost:
    limit: str
    positions: int
    p_positions: int
    seconds: float
    peak_memory_bytes: int
    disk_bytes: int
    verify_seconds: float
    cpu: str
    kernel: str
    forecast_time: str
    forecast_memory: str
    forecast_disk: str


def forecast(enumerate_command: list[str], folder: Path) -> Forecast:
    """For the whole of the work, whatever an earlier run has done of it."""
    output = measure([*enumerate_command, "--dry-run", "--db", "none.db"], folder).output
    return Forecast(**dict(re.findall(r"(?m)^(\w+) +about (.+?)(?: \(| more| on )", output)))


def replace_text(path: Path, text: str) -> None:
    """A stop leaves the old text or the new, never a part."""
    draft = path.with_name(f"{path.name}.new")
    draft.write_text(text, encoding="utf-8", newline="\n")
    os.replace(draft, path)


def read_costs(path: Path) -> list[Cost]:
    rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines()) if path.exists() else []
    return [Cost(*(field.type(row[field.name]) for field in fields(Cost) if callable(field.type))) for row in rows]


def add_cost(path: Path, cost: Cost) -> None:
    text = io.StringIO()
    rows = [[field.name for field in fields(Cost)], *map(astuple, [*read_costs(path), cost])]
    csv.writer(text, lineterminator="\n").writerows(rows)
    replace_text(path, text.getvalue())
