"""Writes everything that is made from the frontier's summary database. No number in it is typed by hand."""

import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from frontier_costs import Cost, read_costs, replace_text
from frontier_findings import Findings, name, paragraph, table
from harness import REPOSITORY

FRONTIER = REPOSITORY / "results/frontier"
SUMMARY = FRONTIER / "frontier.db"
COSTS = FRONTIER / "costs.csv"
REPORTS = FRONTIER / "verified.txt"
TRACKS_HEIGHT = 4


def size(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.1f} MB"


def duration(seconds: float) -> str:
    whole = round(seconds)
    return f"{whole} s" if whole < 100 else f"{whole // 60} min {whole % 60} s"


def checks(findings: Findings) -> str:
    costs = read_costs(COSTS)
    positions, found = sum(cost.positions for cost in costs), sum(cost.p_positions for cost in costs)
    return paragraph(
        f"The {len(costs)} runs classified {positions:,} positions, of which {found:,} are P. Strips overlap, so "
        f"{findings.computed_twice():,} boards were computed twice under different ranks, with equal counts and moves. "
        f"They include every board of at most {findings.squares_computed_twice()} squares."
    )


def costs_tables() -> str:
    def row(cost: Cost) -> list[str]:
        return [
            f"`{cost.limit}`",
            f"{cost.positions:.1e}",
            f"{duration(cost.seconds)} ({cost.forecast_time})",
            f"{size(cost.peak_memory_bytes)} ({cost.forecast_memory})",
            f"{size(cost.disk_bytes)} ({cost.forecast_disk})",
            duration(cost.verify_seconds),
        ]

    header = ["limit", "positions", "time (forecast)", "memory (forecast)", "disk (forecast)", "`verify`"]
    by_machine: dict[str, list[list[str]]] = {}
    for cost in read_costs(COSTS):
        # Virtual machines give several generations of a CPU one name.
        by_machine.setdefault(f"{cost.cpu}, with the `{cost.kernel}` kernel", []).append(row(cost))
    return "\n\n".join(f"On the {machine}:\n\n{table(header, rows)}" for machine, rows in by_machine.items())


def fill(page: Path, **blocks: str) -> None:
    """Replaces what stands between `<!-- NAME -->` and `<!-- end -->`."""
    text = page.read_text(encoding="utf-8")
    for marker, block in blocks.items():
        before, _, after = re.split(rf"(?s)(?<=<!-- {marker} -->\n)(.*?)(?=<!-- end -->)", text, maxsplit=1)
        text = f"{before}{block}\n{after}"
    replace_text(page, text)


def write_pages(chomp: str) -> None:
    def run(*arguments: str) -> bytes:
        command = [chomp, *arguments, "--db", SUMMARY.name]
        return subprocess.run(command, cwd=FRONTIER, check=True, stdout=subprocess.PIPE).stdout

    with closing(sqlite3.connect(SUMMARY)) as db:
        findings = Findings(db)
        run("enumerate", *map(name, findings.corners), "--out", ".")
        tracks = ["--height", str(min(TRACKS_HEIGHT, len(findings.widths)))]
        for kind, options in [("map", []), ("bites", []), ("tracks", tracks)]:
            (FRONTIER / f"{kind}.svg").write_bytes(run("plot", kind, *options))
        # The whole grid runs to hundreds of pages; a paper wants its square corner.
        for form in ("md", "tex"):
            (FRONTIER / f"square.{form}").write_bytes(run("table", "grid", str(len(findings.widths)), "--format", form))
        run("report", "--out", "census.html")
        headline = findings.headline()
        fill(FRONTIER / "README.md", findings=headline, heights=findings.heights_table(), checks=checks(findings))
        fill(REPOSITORY / "README.md", findings=headline)
    fill(FRONTIER / "README.md", costs=costs_tables())
