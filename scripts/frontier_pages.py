"""Writes everything that is made from the frontier's summary database. No number in it is typed by hand."""

import csv
import re
import sqlite3
import subprocess
import textwrap
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from harness import REPOSITORY, measure

FRONTIER = REPOSITORY / "results/frontier"
SUMMARY = FRONTIER / "frontier.db"
COSTS = FRONTIER / "costs.csv"
REPORTS = FRONTIER / "verified.txt"
PLOTS = {"map.svg": ["map"], "bites.svg": ["bites"], "tracks.svg": ["tracks", "--height", "4"]}

Board = tuple[int, int]


def read_costs() -> list[dict[str, str]]:
    return list(csv.DictReader(COSTS.read_text().splitlines())) if COSTS.exists() else []


def table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def paragraph(text: str) -> str:
    return textwrap.fill(text, 120, subsequent_indent="  " if text.startswith("- ") else "", break_on_hyphens=False)


def names(boards: Iterable[Board]) -> str:
    return ", ".join(f"{height}x{width}" for height, width in boards)


def size(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.1f} MB"


def duration(seconds: float) -> str:
    whole = round(seconds)
    return f"{whole} s" if whole < 100 else f"{whole // 60} min {whole % 60} s"


class Findings:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.widths: dict[int, int] = dict(db.execute("SELECT * FROM solved_widths ORDER BY height"))
        self.corners = [(h, w) for h, w in self.widths.items() if self.widths.get(h + 1, 0) < w]
        self.by_moves: dict[int, int] = dict(db.execute("SELECT n_winning_moves, count(*) FROM boards GROUP BY 1"))
        query = "SELECT height, width FROM boards WHERE n_winning_moves > 2 ORDER BY height * width, height"
        self.triples: list[Board] = db.execute(query).fetchall()

    def squares_covered(self) -> int:
        heights = range(1, len(self.widths) + 2)
        return min(height * max(self.widths.get(height, 0) + 1, height) for height in heights) - 1

    def bullets(self) -> str:
        most, (height, width) = max(self.by_moves), self.triples[0]
        smallest = f"Every board of at most {self.squares_covered()} squares is solved"
        if height * width <= self.squares_covered():
            smallest += f", so **{height}x{width} is the smallest board with more than two**"
        counts = "; ".join(f"{count:,} with {moves}" for moves, count in self.by_moves.items() if moves > 0)
        facts = [
            f"**{sum(self.by_moves.values()):,} boards** with height <= width are solved: all that fit in "
            f"{names(self.corners)}.",
            f"By their number of winning first moves, there are {counts}. None of them has more than {most}.",
            f"Those with more than two are **{names(self.triples)}**.",
            f"{smallest}.",
        ]
        return "\n".join(paragraph(f"- {fact}") for fact in facts)

    def triples_table(self) -> str:
        def row(board: Board) -> list[object]:
            where = "WHERE height = ? AND width = ?"
            moves = self.db.execute(f"SELECT bite_row, bite_col FROM winning_moves {where} ORDER BY 1, 2", board)
            bites = " ".join(f"({bite_row},{bite_col})" for bite_row, bite_col in moves)
            columns = "n_p_positions, strip, second_strip"
            count, strip, second = self.db.execute(f"SELECT {columns} FROM boards {where}", board).fetchone()
            return [names([board]), bites, f"{count:,}", f"{strip} and {second}" if second else f"{strip} only"]

        return table(["board", "winning first moves", "P-positions", "computed in strips"], map(row, self.triples))

    def checks(self) -> str:
        (twice,) = self.db.execute("SELECT count(second_strip) FROM boards").fetchone()
        positions, found = (sum(int(row[column]) for row in read_costs()) for column in ("positions", "p_positions"))
        return paragraph(
            f"The {len(read_costs())} strips hold {positions:,} positions, of which {found:,} are P. Strips overlap, "
            f"so {twice:,} boards were computed twice under different ranks, with equal counts and moves."
        )


def costs_table(chomp: str) -> str:
    def row(cost: dict[str, str]) -> list[str]:
        dry_run = measure([chomp, "enumerate", *cost["limit"].split(), "--dry-run", "--db", "none.db"], FRONTIER)
        forecast = dict(re.findall(r"(?m)^(\w+) +about (.+?)(?: \(| more| on )", dry_run.output))
        return [
            f"`{cost['limit']}`",
            f"{int(cost['positions']):.1e}",
            f"{duration(float(cost['seconds']))} ({forecast['time']})",
            f"{size(int(cost['peak_memory_bytes']))} ({forecast['memory']})",
            f"{size(int(cost['disk_bytes']))} ({forecast['disk']})",
            duration(float(cost["verify_seconds"])),
        ]

    header = ["limit", "positions", "time (forecast)", "memory (forecast)", "disk (forecast)", "`verify`"]
    return table(header, map(row, read_costs()))


def fill(page: Path, **blocks: str) -> None:
    """Replaces what stands between `<!-- NAME -->` and `<!-- end -->`."""
    text = page.read_text()
    for name, block in blocks.items():
        before, _, after = re.split(rf"(?s)(?<=<!-- {name} -->\n)(.*?)(?=<!-- end -->)", text, maxsplit=1)
        text = f"{before}{block}\n{after}"
    page.write_text(text)


def write_pages(chomp: str) -> None:
    def run(*arguments: str) -> bytes:
        command = [chomp, *arguments, "--db", SUMMARY.name]
        return subprocess.run(command, cwd=FRONTIER, check=True, stdout=subprocess.PIPE).stdout

    with closing(sqlite3.connect(SUMMARY)) as db:
        findings = Findings(db)
        run("enumerate", *names(findings.corners).split(", "), "--out", ".")
        for name, arguments in PLOTS.items():
            (FRONTIER / name).write_bytes(run("plot", *arguments))
        run("report", "--out", "census.html")
        found = f"{findings.bullets()}\n\n{findings.triples_table()}"
        fill(FRONTIER / "README.md", findings=found, checks=findings.checks())
        fill(REPOSITORY / "README.md", findings=found)
    fill(REPOSITORY / "docs/performance.md", costs=costs_table(chomp))
