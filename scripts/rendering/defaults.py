"""Output with no size given, awkward cases included: as fragments of one article, and as whole documents."""

from functools import partial
from pathlib import Path

from harness import REPOSITORY

from . import Checks, Chomp, require
from .cases import FIGURES, GAME, NOTES, TABLES
from .pdf import pages_within
from .typeset import latex, packages, settled_latex, typst

MARGIN = 70.0
"""In points: the least margin on the pages that are checked."""
LONG_TABLES = ["table grid 16", "table counts 16 --float long", "table moves 12 --float long --blocks 2 --no-caption"]
WHOLE_DOCUMENTS = [
    "table grid 8x10 --format tex --standalone",
    "table grid 16 --format tex --standalone --width 20cm",
    "table grid 14 --format tex --standalone --overlays",
    "plot map 16 --format tikz --standalone --label fig:map",
    f"draw {GAME} --format tikz --standalone --overlays",
    "notes 4x5 --format tex",
    "notes 4x5 --exercises --format tex",
]
CROPPED = ["draw 1 --no-labels --no-caption", "draw 2x200 --winning", f"draw {GAME}", "plot map 16 --font-size 12"]


def article(path: Path, fragments: list[str], size: int) -> None:
    body = "\nSome text.\n\n".join(fragments)
    head = f"\\documentclass[{size}pt]{{article}}{packages(fragments)}"
    latex(path, f"{head}\n\\begin{{document}}\n{body}\\end{{document}}\n")


def narrow_typst(path: Path, fragments: list[str]) -> None:
    """A page as narrow as LaTeX's."""
    setup = f"#set page(width: 360pt + 2 * {MARGIN}pt, margin: {MARGIN}pt)\nSee @tab:grid.\n\n"
    pages_within(typst(path, setup + "\nSome text.\n\n".join(fragments)), MARGIN)


def whole(path: Path, source: str, is_cropped: bool = False) -> None:
    pages = pages_within((typst if path.suffix == ".typ" else latex)(path, source), 0.0)
    require(pages == 1 or not is_cropped, "it is not on one page")


def checks(chomp: Chomp, folder: Path) -> Checks:
    summaries = [(folder / "tables" / name).read_text("utf-8") for name in ("grid.tex", "multiple.tex")]
    tables = [chomp(table, "--format tex") for table in TABLES] + summaries
    figures = [chomp(figure, "--format tikz") for figure in FIGURES]
    notes = [chomp(lesson, "--format tex --fragment") for lesson in NOTES]
    in_typst = [chomp(command, "--format typ") for command in TABLES + LONG_TABLES + FIGURES]
    in_typst += [chomp(lesson, "--format typ --fragment") for lesson in NOTES]
    found: Checks = {"Typst fragments": partial(narrow_typst, folder / "fragments.typ", in_typst)}
    for name, fragments, size in (("figures", figures + notes, 10), ("tables", tables, 10), ("tables-12", tables, 12)):
        found[f"LaTeX fragments ({name})"] = partial(article, folder / f"{name}.tex", fragments, size)
    note = (REPOSITORY / "results/frontier/note.tex").read_text("utf-8")
    found["the frontier's note"] = partial(whole, folder / "note.tex", note)
    for number, command in enumerate(LONG_TABLES):
        found[command] = partial(
            settled_latex, folder / f"long-{number}.tex", chomp(command, "--format tex --standalone")
        )
    for number, command in enumerate(WHOLE_DOCUMENTS):
        found[command] = partial(whole, folder / f"whole-{number}.tex", chomp(command, ""))
        twin = command.replace("format tex", "format typ").replace("format tikz", "format typ")
        found[twin] = partial(whole, folder / f"whole-{number}-typst.typ", chomp(twin, ""))
    for number, command in enumerate(CROPPED):
        for form, ending in (("tikz", ".tex"), ("typ --float none", "-typst.typ")):
            source = chomp(command, f"--format {form} --standalone")
            found[f"{command} --format {form}"] = partial(whole, folder / f"cropped-{number}{ending}", source, True)
    return found
