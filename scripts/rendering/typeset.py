"""Compile LaTeX and Typst, and fail on anything that they complain of."""

import re
from pathlib import Path

from . import require
from .pdf import run, word_boxes


def packages(fragments: list[str]) -> str:
    """Those that the fragments ask for, and no others."""
    needs = [re.match(r"% Needs (\\usepackage\S+)\n", fragment) for fragment in fragments]
    require(all(needs), "a fragment does not name its packages")
    return "".join(sorted({need[1] for need in needs if need}))


def latex(path: Path, source: str) -> Path:
    path.write_text(source, "utf-8")
    ran = run(path.parent, "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path.name)
    require(ran.returncode == 0, ran.stdout[-1500:])
    log = path.with_suffix(".log").read_text("utf-8", "replace")
    faults = re.findall(r"^(?:Overfull|Missing character|LaTeX Warning: Float too large|Too tall).*", log, re.MULTILINE)
    require(not faults, "\n".join(faults[:10]))
    return path.with_suffix(".pdf")


def settled_latex(path: Path, source: str) -> None:
    """One run must be enough to put every heading over its column."""
    runs = [[float(left) for left in re.findall(r'xMin="(\S+)"', word_boxes(latex(path, source)))] for _ in range(2)]
    is_settled = len(runs[0]) == len(runs[1]) and all(abs(old - new) < 3 for old, new in zip(*runs, strict=True))
    require(is_settled, "words move on the second run")


def typst(path: Path, source: str) -> Path:
    path.write_text(source, "utf-8")
    ran = run(path.parent, "typst", "compile", path.name)
    require(ran.returncode == 0 and not ran.stderr, ran.stderr[:1500])
    return path.with_suffix(".pdf")
