#!/usr/bin/env python3
"""Compile every kind of LaTeX, TikZ and Typst output, and use the HTML page in a browser.

Needs pdflatex (with amsart, Beamer, booktabs, geometry and TikZ), pdftotext, pdftohtml, typst, dot and chromedriver on
PATH, and the Python package selenium.
Fails on any error, overfull box, text outside its page or under 7pt, or message on the browser's console.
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

from rendering import CheckFailed, Checks, Chomp, defaults, page, trees, venues
from rendering.browser import DRIVERS
from rendering.cases import PARTLY_UNSOLVED, REGION, SEARCHED
from selenium.common import WebDriverException


def run_chomp(binary: Path, folder: Path, command: str, options: str = "") -> str:
    arguments = [str(binary), "--db", "census.db", *shlex.split(f"{command} {options}")]
    ran = subprocess.run(arguments, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if ran.returncode != int(command in PARTLY_UNSOLVED):
        raise CheckFailed(f"chomp {command} {options} exited with {ran.returncode}: {ran.stderr}")
    return ran.stdout


def checks(chomp: Chomp, folder: Path, arguments: argparse.Namespace) -> Checks:
    chomp(f"enumerate {REGION}", "--out tables")
    chomp("enumerate 12 3x60 --nim-values", "--out values")
    chomp(f"enumerate 8x10 {SEARCHED}", "--out small")
    chomp(f"search 30 --max-positions 1e7 {SEARCHED}", "--out known")
    groups: dict[str, Callable[[], Checks]] = {
        "page": partial(page.checks, chomp, folder, arguments.browser),
        "defaults": partial(defaults.checks, chomp, folder),
        "venues": partial(venues.checks, chomp, folder),
        "trees": partial(trees.checks, chomp, folder),
    }
    return {name: check for group in arguments.only or groups for name, check in groups[group]().items()}


def failure(check: Callable[[], None]) -> str | None:
    try:
        check()
    except (CheckFailed, subprocess.TimeoutExpired, WebDriverException) as error:
        return str(error)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("chomp", type=Path, help="the chomp binary")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the sources, PDFs and screenshots here")
    parser.add_argument(
        "--only", action="append", choices=["page", "defaults", "venues", "trees"], help="run just these"
    )
    parser.add_argument("--firefox", action="store_true", help="use the page in Firefox, not Chromium")
    arguments = parser.parse_args()
    arguments.browser = "firefox" if arguments.firefox else "chromium"
    programs = ["pdflatex", "pdftotext", "pdftohtml", "typst", "dot", DRIVERS[arguments.browser]]
    for name in [*programs, str(arguments.chomp.resolve())]:
        if not shutil.which(name):
            parser.error(f"cannot find {name}")
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        try:
            found = checks(partial(run_chomp, arguments.chomp.resolve(), folder), folder, arguments)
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
