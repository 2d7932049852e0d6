"""Compile LaTeX and Typst, and look for anything that does not fit."""

import re
import subprocess
from pathlib import Path

from . import require

TYPST_MARGIN = 70.0
"""In points: the least margin on the pages that are checked."""


def run(folder: Path, *command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace", timeout=300, check=False
    )


def latex_paper(fragments: list[str], size: int) -> str:
    """An article with no packages but those that the fragments ask for."""
    needs = [re.match(r"% Needs (\\usepackage\S+)\n", fragment) for fragment in fragments]
    require(all(needs), "a fragment does not name its packages")
    packages = "".join(sorted({need[1] for need in needs if need}))
    body = "\nSome text.\n\n".join(fragments)
    return f"\\documentclass[{size}pt]{{article}}{packages}\n\\begin{{document}}\n{body}\\end{{document}}\n"


def typst_paper(fragments: list[str]) -> str:
    """A page as narrow as LaTeX's."""
    setup = f"#set page(width: 360pt + 2 * {TYPST_MARGIN}pt, margin: {TYPST_MARGIN}pt)\nSee @tab:grid.\n\n"
    return setup + "\nSome text.\n\n".join(fragments)


def latex(path: Path, source: str) -> None:
    path.write_text(source, "utf-8")
    ran = run(path.parent, "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path.name)
    require(ran.returncode == 0, ran.stdout[-1500:])
    log = path.with_suffix(".log").read_text("utf-8", "replace")
    faults = re.findall(r"^(?:Overfull|Missing character|LaTeX Warning: Float too large).*", log, re.MULTILINE)
    require(not faults, "\n".join(faults[:10]))


def settled_latex(path: Path, source: str) -> None:
    """One run must be enough to put every heading over its column."""
    runs = []
    for _ in range(2):
        latex(path, source)
        boxes = run(path.parent, "pdftotext", "-bbox", path.with_suffix(".pdf").name, "-").stdout
        runs.append([float(left) for left in re.findall(r'xMin="(\S+)"', boxes)])
    is_settled = len(runs[0]) == len(runs[1]) and all(abs(old - new) < 3 for old, new in zip(*runs, strict=True))
    require(is_settled, "words move on the second run")


def figure(path: Path, source: str) -> None:
    latex(path, source)
    require(pages_within(path.with_suffix(".pdf"), 0.0) == 1, "the figure is not on one page")


def typst(path: Path, source: str) -> None:
    path.write_text(source, "utf-8")
    ran = run(path.parent, "typst", "compile", path.name)
    require(ran.returncode == 0 and not ran.stderr, ran.stderr[:1500])
    pages_within(path.with_suffix(".pdf"), TYPST_MARGIN)


def pages_within(pdf: Path, margin: float) -> int:
    """Counts the pages. Neither Typst nor TikZ reports words that stick out, so this measures them."""
    pages = run(pdf.parent, "pdftotext", "-bbox", pdf.name, "-").stdout.split("<page ")[1:]
    require(pages, "the PDF has no pages")
    for page in pages:
        width = float(page.split('"')[1])
        for left, right, word in re.findall(r'xMin="(\S+)" \S+ xMax="(\S+)" \S+?>(.*)</word>', page):
            require(margin - 1 <= float(left) and float(right) <= width - margin + 1, f"{word!r} is in the margin")
    return len(pages)
