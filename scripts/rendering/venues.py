"""Every kind of table and figure where people put them: a journal page, a column and a dark slide.

A fragment goes in as `chomp` wrote it. Each venue is one document, since starting TeX is most of the cost.
"""

import re
import shlex
from functools import partial
from pathlib import Path

from . import Checks, Chomp, require
from .cases import DIAGRAMS, GAMES, LESSONS, LONG_TABLES, SHORT_TABLES
from .pdf import pages_within, require_legible
from .typeset import latex, packages, typst

CM = 72 / 2.54
JOURNAL_CM, COLUMN_CM, SLIDE_CM = 12.6, 8.0, (10.7, 7.0)
MARGIN = 40.0
MANUAL = Path(__file__).resolve().parents[2] / "docs/publishing.md"
RAW_CAPTIONS = {
    "tex": r"--caption-tex 'Boards of size $m\times n$'",
    "typ": "--caption-typ 'Boards of size $m times n$'",
}
DARK_SLIDES = (
    "\\setbeamercolor{normal text}{fg=white,bg=black!85}\\setbeamercolor{structure}{fg=white}"
    "\\setbeamertemplate{navigation symbols}{}"
)


def on_paper(chomp: Chomp, form: str, width: float) -> list[str]:
    size = f"--format {form} --width {width}cm"
    commands = [*SHORT_TABLES, *LONG_TABLES, *DIAGRAMS, *GAMES]
    commands += [f"{table} --float none" for table in SHORT_TABLES[:3]]
    commands += [f"{command} --label x:{number}" for number, command in enumerate(DIAGRAMS[4:8])]
    commands += [f"{command} {RAW_CAPTIONS[form]}" for command in ("table grid 8", "draw 4x5", "plot map 8")]
    commands += ["table p-positions 6x6 --font-size 8", "table counts 16 --squares --float table --no-caption"]
    commands += [
        "sql 'SELECT value AS n, value * value AS square FROM generate_series(1, 90)' --blocks 3 --float table"
    ]
    # The lessons go first. A queue of floats can fill so much of a page that no diagram of a lesson fits under them.
    return [chomp(command, size) for command in [f"{lesson} --fragment" for lesson in LESSONS] + commands]


def on_slides(chomp: Chomp, form: str) -> list[str]:
    size = f"--format {form} --width {SLIDE_CM[0]}cm --max-height {SLIDE_CM[1]}cm"
    commands = [f"{table} --float none" for table in SHORT_TABLES] + DIAGRAMS
    commands += [f"{command} --overlays" for command in LONG_TABLES + GAMES]
    commands += ["table multiple 14", f"table grid 6 {RAW_CAPTIONS[form]} --no-note", "plot map 16 --label fig:map"]
    commands += [f"table grid 12 --overlays --caption {shlex.quote('Up to 12')}", "table moves 5 --no-caption"]
    commands += ["plot bites 16 --float none --font-size 10", f"{GAMES[0]} --no-caption"]
    return [chomp(command, size) for command in commands]


def paper(path: Path, document_class: str, fragments: list[str]) -> None:
    # Floats are printed now and then, as they would be among the text of a real paper.
    body = "".join(f"{it}\nSome text.\n\n" + "\\clearpage\n" * (n % 6 == 5) for n, it in enumerate(fragments))
    source = f"\\documentclass{document_class}{packages(fragments)}\n\\begin{{document}}\n{body}\\end{{document}}\n"
    require_legible(latex(path, source))


def beamer(path: Path, fragments: list[str]) -> None:
    """Each fragment is boxed on its way to the slide, to see that it keeps to the height that was asked for."""
    measure = f"\\ifdim\\dimexpr\\ht0+\\dp0>{SLIDE_CM[1]}cm\\typeout{{Too tall: slide \\thepage, \\the\\ht0}}\\fi\\box0"
    body = "".join(
        f"\\begin{{frame}}{{\\qquad Title}}\\setbox0\\vbox{{{it}}}{measure}\\end{{frame}}\n" for it in fragments
    )
    head = f"\\documentclass{{beamer}}{packages(fragments)}{DARK_SLIDES}"
    pdf = latex(path, f"{head}\n\\begin{{document}}\n{body}\\end{{document}}\n")
    require_legible(pdf, "#ffffff")
    expected = sum(max(fragment.count("\\only<"), 1) for fragment in fragments)
    require(pages_within(pdf, 28.0) == expected, "an overlay is not a slide of its own")


def typst_column(path: Path, fragments: list[str]) -> None:
    setup = f"#set page(width: {COLUMN_CM * CM + 2 * MARGIN}pt, margin: {MARGIN}pt)\n"
    pdf = typst(path, setup + "\nSome text.\n\n".join(fragments))
    pages_within(pdf, MARGIN, MARGIN)
    require_legible(pdf)


def typst_slides(path: Path, fragments: list[str]) -> None:
    """The text block is exactly the room that was asked for."""
    width, height = (side * CM + 2 * MARGIN for side in SLIDE_CM)
    setup = f"#set page(width: {width}pt, height: {height}pt, margin: {MARGIN}pt, fill: luma(15%))\n"
    source = setup + "#set text(fill: white)\n" + "#pagebreak()\n".join(fragments)
    pdf = typst(path, source)
    require(pages_within(pdf, MARGIN, MARGIN) == source.count("#pagebreak()") + 1, "something runs over its slide")
    require_legible(pdf, "#ffffff")


def recipes(chomp: Chomp, folder: Path) -> None:
    """The manual's own commands and documents, as they stand there."""
    found = re.findall(r"```sh\n([^`]*)```\n\n```latex\n([^`]*)```", MANUAL.read_text("utf-8"))
    require(len(found) == 2, "the manual lacks its recipes for a column and a slide")
    folder.mkdir(exist_ok=True)
    for number, (commands, document) in enumerate(found):
        for command, name in re.findall(r"chomp (.*) > (.*)", commands):
            (folder / name).write_text(chomp(command, ""), "utf-8")
        latex(folder / f"recipe-{number}.tex", document)


def checks(chomp: Chomp, folder: Path) -> Checks:
    journal = on_paper(chomp, "tex", JOURNAL_CM) + [chomp("table counts 12", "--format tex --float long")]
    column = on_paper(chomp, "tex", COLUMN_CM)
    return {
        "amsart": partial(paper, folder / "amsart.tex", "{amsart}", journal),
        "a two-column article": partial(paper, folder / "columns.tex", "[twocolumn]{article}", column),
        "Beamer": partial(beamer, folder / "beamer.tex", on_slides(chomp, "tex")),
        "a Typst column": partial(typst_column, folder / "column.typ", on_paper(chomp, "typ", COLUMN_CM)),
        "the recipes": partial(recipes, chomp, folder / "recipes"),
        "Typst slides": partial(typst_slides, folder / "slides.typ", on_slides(chomp, "typ")),
    }
