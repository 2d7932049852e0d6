"""Use the HTML page as a reader would, and measure the SVG figures."""

import random
from functools import partial
from pathlib import Path

from . import Checks, Chomp, require
from .browser import Tab, open_tab
from .cases import FIGURES, OTHER_CONVENTIONS

DESKTOP, PHONE = 1000, 360
TEXT_OUTSIDE = """{
  const frame = document.documentElement.getBoundingClientRect();
  const isOutside = (box) =>
    box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom;
  const texts = [...document.querySelectorAll("text")];
  texts.filter((it) => isOutside(it.getBoundingClientRect())).map((it) => it.textContent)
}"""


def expect(tab: Tab, element: str, words: str) -> None:
    require(words in tab.text(element), f"#{element} says {tab.text(element)!r}, not {words!r}")


def start(tab: Tab, height: int, width: int, starter: str) -> None:
    for element, value in (("height", height), ("width", width), ("starter", starter)):
        tab.choose(element, value)


def browse(tab: Tab) -> None:
    tab.click("#board-6x13")
    expect(tab, "verdict", "6×13 has 2 winning first moves: (4,12) and (5,9).")
    require(tab.evaluate("document.querySelectorAll('#bites svg').length") == 2, "the bites are not drawn")
    tab.press("ArrowDown", "ArrowDown", "ArrowLeft", "ArrowLeft", "ArrowLeft")
    expect(tab, "verdict", "8×10 has 2 winning first moves: (4,9) and (5,6).")
    tab.click("#wider")
    expect(tab, "verdict", "4×38 has")
    for board, words in (("13x6", "(9,5) and (12,4)"), ("2x500", "(2,500)"), ("40", "not in"), ("8 x 10", "(4,9)")):
        tab.choose("wanted", board)
        tab.click("#wanted")
        tab.press("Enter")
        expect(tab, "verdict", words)
    tab.choose("tracks", 4)
    shown = tab.evaluate("[...document.querySelectorAll('[data-height]:not([hidden])')].map((it) => it.dataset.height)")
    require(shown == ["4"], f"the tracks shown are {shown}")


def win_by_hints(tab: Tab) -> None:
    start(tab, 4, 5, "you")
    tab.click("#square-4-5")
    expect(tab, "status", "The computer played")
    tab.click("#undo")
    tab.click("#hint")
    expect(tab, "status", "You can win with (3,3).")
    for _ in range(20):
        if tab.evaluate("document.getElementById('hint').disabled"):
            break
        tab.click("#hint")
        tab.click("#bar .hinted")
    expect(tab, "status", "You win!")


def lose_by_keyboard(tab: Tab) -> None:
    start(tab, 2, 3, "you")
    tab.evaluate("document.getElementById('starter').focus()")
    tab.press("Tab", "ArrowUp", "Enter")
    expect(tab, "status", "You played (1,3). The computer played (2,2).")
    tab.press("Enter", "Enter")
    expect(tab, "status", "The computer wins.")


def lose_at_random(tab: Tab) -> None:
    """The computer moves first, so it must win whatever is played."""
    rng = random.Random(6)
    for height, width in ((8, 10), (10, 12), (10, 3), (8, 10)):
        start(tab, height, width, "computer")
        while squares := tab.evaluate(
            "[...document.querySelectorAll('#bar button:not(.gone, .poison)')].map((it) => it.id)"
        ):
            tab.click("#" + rng.choice(squares[len(squares) // 2 :]))
        tab.click("#bar .poison")
        expect(tab, "status", "The computer wins.")


def checks(chomp: Chomp, folder: Path) -> Checks:
    chomp("report", "--out census.html")
    chomp("report 8x13", f"--out other.html {OTHER_CONVENTIONS}")
    drawings = {figure: chomp(figure, "--format svg") for figure in FIGURES}
    return {"the HTML page and the SVG figures": partial(check, folder, drawings)}


def check(folder: Path, drawings: dict[str, str]) -> None:
    with open_tab() as tab:
        for width in (DESKTOP, PHONE):
            tab.open(folder / "census.html", width)
            browse(tab)
            win_by_hints(tab)
            lose_by_keyboard(tab)
            lose_at_random(tab)
            start(tab, 10, 12, "computer")
            require(tab.evaluate("document.documentElement.scrollWidth") <= width, "the page scrolls sideways")
            tab.screenshot(folder / f"census-{width}.png")
        tab.open(folder / "other.html", DESKTOP)
        expect(tab, "verdict", "8×10 has 2 winning first moves: 5×2 and 4×5.")
        start(tab, 2, 3, "you")
        tab.click("#square-1-3")
        expect(tab, "status", "You played 2×1. The computer played (1,1).")
        tab.screenshot(folder / "other.png")
        for number, (command, svg) in enumerate(drawings.items()):
            path = folder / f"figure-{number:02}.svg"
            path.write_text(svg, "utf-8")
            tab.open(path, DESKTOP)
            require(tab.evaluate("document.querySelector('parsererror') === null"), f"{command}: malformed SVG")
            outside = tab.evaluate(TEXT_OUTSIDE)
            require(not outside, f"{command}: {outside} is cut off")
