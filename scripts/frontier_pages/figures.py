"""The tables and plots that chomp itself writes."""

import shlex
import subprocess
import tempfile
from pathlib import Path

from frontier_jobs.records import FRONTIER, SUMMARY, replace_bytes

from .evidence import Evidence
from .nim_values import of_squares
from .prose import name

TRACKS_HEIGHT = 4
MAP_SIDE = 150
"""The largest that is drawn on an even scale."""
MAP_CAPTION = (
    f"The number of winning first moves of each board up to width {MAP_SIDE}. On a blue board it is known exactly. "
    "An orange board is searched: it has a proved move, and may have more."
)


def run(chomp: str, command: str, database: Path) -> bytes:
    arguments = [chomp, *shlex.split(command), "--db", str(database)]
    return subprocess.run(arguments, cwd=FRONTIER, check=True, stdout=subprocess.PIPE).stdout


def write_figures(chomp: str, known: Path, evidence: Evidence) -> None:
    # Into a folder of its own, since chomp would keep any table here that git or a fresh start has made different.
    with tempfile.TemporaryDirectory() as folder:
        run(chomp, f"enumerate {' '.join(map(name, evidence.corners))} --out {shlex.quote(folder)}", known)
        run(chomp, f"report --out {shlex.quote(folder)}/census.html", known)
        for written in Path(folder).glob("[!.]*"):
            replace_bytes(FRONTIER / written.name, written.read_bytes())
    side, nim_side = len(evidence.widths), len(of_squares(evidence))
    commands = {"bites.svg": "plot bites", "tracks.svg": f"plot tracks --height {min(TRACKS_HEIGHT, side)}"}
    # The whole grid runs to hundreds of pages; a paper wants its square corner.
    commands |= {f"square.{form}": f"table grid {side} --format {form}" for form in ("md", "tex")}
    if evidence.hooks.wins:
        commands["known_map.svg"] = f"plot map {MAP_SIDE} --width 18cm --font-size 9pt --caption '{MAP_CAPTION}'"
    if nim_side:
        commands["nim_values.csv"] = "table nim-values --format csv"
        commands |= {f"nim_square.{form}": f"table nim-values {nim_side} --format {form}" for form in ("md", "tex")}
    for file, command in commands.items():
        replace_bytes(FRONTIER / file, run(chomp, command, known))
    # A map shows every searched board of its database, and this one has none.
    replace_bytes(FRONTIER / "map.svg", run(chomp, "plot map", SUMMARY))
