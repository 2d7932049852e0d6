"""Strategy trees, as Graphviz lays them out."""

import re
import subprocess
from functools import partial
from pathlib import Path

from . import Checks, Chomp, require

TREES = ["3x4", "1", "5,5,2,2 --poison bottom-left --index 0", "8x10 --depth 2 --bite size"]
MANUAL = Path(__file__).resolve().parents[2] / "docs/figures/tree.svg"


def parts(svg: str) -> set[str]:
    """The name of each node and edge."""
    return set(re.findall(r"<title>(.*)</title>", svg))


def check(chomp: Chomp, file: Path, tree: str) -> None:
    source = chomp(f"draw {tree} --tree --format dot", "")
    ran = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, text=True, check=False, timeout=60)
    file.write_text(ran.stdout)
    is_whole = ran.stdout.count('class="edge"') == source.count(" -> ")
    require(is_whole and not ran.returncode and not ran.stderr, f"Graphviz did not draw it whole: {ran.stderr}")
    if tree == TREES[0]:
        require(parts(ran.stdout) == parts(MANUAL.read_text()), f"{MANUAL} is stale; see docs/publishing.md")


def checks(chomp: Chomp, folder: Path) -> Checks:
    return {f"tree {tree}": partial(check, chomp, folder / f"tree{at}.svg", tree) for at, tree in enumerate(TREES)}
