"""Measure the words of a PDF. Neither Typst nor TikZ reports those that stick out."""

import re
import subprocess
from pathlib import Path

from . import require

SMALLEST_TYPE = 7.0


def run(folder: Path, *command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace", timeout=600, check=False
    )


def word_boxes(pdf: Path) -> str:
    return run(pdf.parent, "pdftotext", "-bbox", pdf.name, "-").stdout


def pages_within(pdf: Path, sides: float, ends: float = 0.0) -> int:
    """Counts the pages, and fails on a word in their margins. A word's box is taller than its letters."""
    pages = word_boxes(pdf).split("<page ")[1:]
    require(pages, "the PDF has no pages")
    for number, page in enumerate(pages, 1):
        width, height = map(float, page.split('"')[1:4:2])
        for *box, word in re.findall(r'xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">(.*)</word>', page):
            left, top, right, bottom = map(float, box)
            is_inside = sides - 1 <= left and right <= width - sides + 1 and ends - 4 <= top
            require(is_inside and bottom <= height - ends + 4, f"{word!r} is in the margin of page {number}")
    return len(pages)


def require_legible(pdf: Path, colour: str = "#000000") -> None:
    """Every letter, powers included, is large enough and has the document's colour."""
    # Sizes come rounded to a third of a point.
    xml = run(pdf.parent, "pdftohtml", "-xml", "-i", "-zoom", "3", "-stdout", pdf.name).stdout
    fonts = re.findall(r'<fontspec id="(\d+)" size="(\d+)" family="[^"]*" color="(#\w+)"', xml)
    require(fonts, "the PDF has no text")
    for font, size, ink in fonts:
        example = re.findall(rf'font="{font}">(.*)</text>', xml)[:3]
        require(int(size) >= 3 * SMALLEST_TYPE, f"{example} is set at {int(size) / 3:.1f}pt")
        require(ink == colour, f"{example} is set in {ink}, not {colour}")
