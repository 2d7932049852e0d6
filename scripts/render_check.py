#!/usr/bin/env python3
"""Compile every kind of LaTeX, TikZ and Typst output, and use the HTML page in a browser.

Needs pdflatex (with booktabs, geometry and TikZ), pdftotext, typst and chromium on PATH.
Fails on any error, overfull box, text outside its page, or message on the browser's console.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from rendering import CheckFailed, page, typeset
from rendering.browser import BROWSERS

REGION = "16 10x30 4x500"
GAME = "4x5 --moves '3,3 1,4 2,1 1,2 1,1'"
OTHER_CONVENTIONS = "--poison bottom-left --index 0 --bite size"
AWKWARD = '[1] 50% of $x_1 & #2 {a} \\b ~c ^d <e> |f| *g* `h` "i" @j // -- Erdős ≤ α 漢 😀'
ALPHABETS = "".join(map(chr, range(0xA1, 0x180)))


def query(sql: str) -> str:
    return "sql " + shlex.quote(sql)


TABLES = [
    "table grid 8x10 --label tab:grid",
    "table grid 16",
    f"table grid 10x30 {OTHER_CONVENTIONS}",
    "table grid 4x500",
    "table grid 20",  # Partly unsolved.
    f"table moves 8x13 --caption {shlex.quote(AWKWARD)} --label tab:moves",
    "table multiple",
    "table multiple 3",
    "table counts 16",
    "table p-positions 4x5",
    "table p-positions 8x8",
    "table replies 4x5",
    "table replies " + ",".join(map(str, range(14, 0, -1))),
    f"table replies 8x10 {OTHER_CONVENTIONS}",
    query(f"SELECT '{AWKWARD}' AS '*a_b', NULL, -1.5e-9, zeroblob(90), '{ALPHABETS}' AS letters"),
    query("SELECT value, " + ", ".join(f"value * {n}000" for n in range(1, 16)) + " FROM generate_series(1, 60)"),
    query("SELECT * FROM p_positions(3, 90)") + " --caption 'More rows than one batch'",
    query("SELECT 1 AS nothing_at_all WHERE 0"),
]
FIGURES = [
    "draw 8x10 --winning",
    "draw 1 --no-labels --no-caption",
    "draw 2x200 --winning",
    "draw 120x120 --winning --index 0",
    "draw " + ",".join(map(str, range(60, 0, -1))),
    f"draw {GAME}",
    f"draw {GAME} --poison bottom-left --winning --players 'Zoë & co_1,$B% <b>'",
    f"draw 8x10 --moves '4x5 7,4 1,8 5,1 2,2' {OTHER_CONVENTIONS}",
    "plot map 16",
    "plot map",
    "plot map 20",
    "plot map 1",
    "plot bites",
    "plot bites 3x500 4x400 5x30 6x29 7x28 8x27 9x26 10x25 11x16 12x15 13x14",
    f"plot bites 16 {OTHER_CONVENTIONS}",
    "plot tracks 4x500",
    "plot tracks 16",
]
NOTES = [
    "notes 4x5",
    "notes 1x1",
    "notes 2x30",
    f"notes 8x10 {OTHER_CONVENTIONS}",
    "notes 4x5 --exercises",
    "notes 4x5 --exercises --solutions",
]
PARTLY_UNSOLVED = {"table grid 20", "plot map 20"}


def run_chomp(binary: Path, folder: Path, command: str, options: str = "") -> str:
    arguments = [str(binary), *shlex.split(f"{command} {options}"), "--db", "census.db"]
    ran = subprocess.run(arguments, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if ran.returncode != int(command in PARTLY_UNSOLVED):
        raise CheckFailed(f"chomp {command} {options} exited with {ran.returncode}: {ran.stderr}")
    return ran.stdout


def checks(chomp: Callable[[str, str], str], folder: Path) -> dict[str, Callable[[], None]]:
    """Each output alone, and all the fragments together in one paper."""
    chomp(f"enumerate {REGION}", "--out tables")
    chomp("report", "--out census.html")
    chomp("report 8x13", f"--out other.html {OTHER_CONVENTIONS}")
    drawings = {figure: chomp(figure, "--format svg") for figure in FIGURES}
    summaries = [(folder / "tables" / name).read_text("utf-8") for name in ("grid.tex", "multiple.tex")]
    latex = [chomp(table, "--format tex") for table in TABLES] + summaries
    tikz = [chomp(figure, "--format tikz") for figure in FIGURES]
    typst = [chomp(table, "--format typ") for table in TABLES]
    found: dict[str, Callable[[], None]] = {
        "the HTML page and the SVG figures": partial(page.check, folder, drawings),
        "the Typst fragments": partial(typeset.typst, folder / "fragments.typ", typeset.typst_paper(typst)),
    }
    for name, fragments, size in (("tables", latex, 10), ("tables-12", latex, 12), ("figures", tikz, 10)):
        paper = typeset.latex_paper(fragments, size)
        found[f"the LaTeX fragments ({name})"] = partial(typeset.latex, folder / f"{name}.tex", paper)
    for kind, commands, options, suffix, build in (
        ("table", TABLES, "--format tex --standalone", "tex", typeset.settled_latex),
        ("typst", TABLES, "--format typ --standalone", "typ", typeset.typst),
        ("figure", FIGURES, "--format tikz --standalone", "tex", typeset.figure),
        ("notes", NOTES, "--format tex", "tex", typeset.latex),
    ):
        for number, command in enumerate(commands):
            path = folder / f"{kind}-{number:02}.{suffix}"
            found[f"{path.name}: chomp {command[:70]}"] = partial(build, path, chomp(command, options))
    return found


def failure(check: Callable[[], None]) -> str | None:
    try:
        check()
    except (CheckFailed, subprocess.TimeoutExpired) as error:
        return str(error)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("chomp", type=Path, help="the chomp binary")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the sources, PDFs and screenshots here")
    arguments = parser.parse_args()
    for names in (("pdflatex",), ("pdftotext",), ("typst",), BROWSERS, (str(arguments.chomp.resolve()),)):
        if not any(map(shutil.which, names)):
            parser.error(f"cannot find {names[0]}")
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        try:
            found = checks(partial(run_chomp, arguments.chomp.resolve(), folder), folder)
        except CheckFailed as error:
            print(f"FAILED {error}", file=sys.stderr)
            return 1
        results = zip(found, pool.map(failure, found.values()), strict=True)
        failures = [(name, why) for name, why in results if why is not None]
    for name, why in failures:
        print(f"FAILED {name}\n{why}\n", file=sys.stderr)
    print(f"{len(found) - len(failures)} of {len(found)} rendering checks passed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
