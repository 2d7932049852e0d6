"""Use the HTML page in a browser, and measure the SVG figures."""

from functools import partial
from pathlib import Path

from harness import REPOSITORY

from . import CheckFailed, Checks, Chomp, game, habits, positions, reading, require
from .browser import Tab, open_tab
from .cases import DIAGRAMS, FIGURES, OTHER_CONVENTIONS, SEARCHED

DESKTOP, PHONE = 1000, 360
PHONE_HEIGHT = 640
TEXT_OUTSIDE = """{
  const frame = document.documentElement.getBoundingClientRect();
  const isOutside = (box) =>
    box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom;
  const texts = [...document.querySelectorAll("text")];
  texts.filter((it) => isOutside(it.getBoundingClientRect())).map((it) => it.textContent)
}"""


def checks(chomp: Chomp, folder: Path, browser: str) -> Checks:
    chomp("report", "--out census.html")
    chomp("report 8x13", f"--out other.html {OTHER_CONVENTIONS}")
    chomp(f"report {SEARCHED}", "--out searched.html")
    chomp(f"report 20x20 {SEARCHED}", "--out part.html")
    commands = FIGURES + [f"{figure} --width 6cm" for figure in DIAGRAMS]
    drawings = {figure: chomp(figure, "--format svg") for figure in commands}
    return {
        "the HTML page and the SVG figures": partial(check, browser, folder, drawings),
        "the published page": partial(use_the_published_page, browser),
        "the page's answers": partial(compare_answers, chomp, browser, folder),
    }


def use_the_published_page(browser: str) -> None:
    """A test of its own sees that this file is what chomp writes today."""
    page = (REPOSITORY / "results/frontier/census.html").as_uri()
    with open_tab(browser) as tab:
        for screen in ((PHONE, PHONE_HEIGHT, True), (DESKTOP, 800, False)):
            tab.resize(*screen)
            tab.driver.get(page)
            for habit in habits.ALL:
                try:
                    habit(tab)
                except CheckFailed as error:
                    raise CheckFailed(f"{habit.__name__}, {screen[0]} pixels wide: {error}") from error


def compare_answers(chomp: Chomp, browser: str, folder: Path) -> None:
    with open_tab(browser) as tab:
        tab.driver.get((folder / "searched.html").as_uri())
        positions.compare_with_analyze(tab, positions.analyzed(chomp, folder))
        positions.compare_with_sql(tab, positions.first_moves(chomp))
        # (2,3) wins 20x30. A page that leaves the board out must not take the bite to lose.
        tab.driver.get((folder / "part.html").as_uri() + "?board=20x30")
        tab.expect("#verdict", "is not on this page")
        require(tab.of('#bites [data-bite="2,3"]', "it.classList[0]") == "open", "a win is lost outside the scope")


def use_the_page(tab: Tab, folder: Path, width: int) -> None:
    tab.resize(width)
    reading.keep_the_address(tab, (folder / "census.html").as_uri(), (folder / "other.html").as_uri())
    reading.browse(tab)
    reading.show_nim_values(tab)
    reading.choose_from_the_list(tab)
    positions.explore(tab)
    game.win_by_hints(tab)
    game.meet_best_play(tab)
    game.lose_by_keyboard(tab)
    game.lose_at_random(tab)
    game.start(tab, 10, 12, "computer")
    reading.read_marks_by_pointer(tab)
    reading.read_marks_by_keyboard(tab)
    require(tab.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page scrolls sideways")
    tab.screenshot(folder / f"census-{width}.png")


def use_other_conventions(tab: Tab, folder: Path) -> None:
    tab.driver.get((folder / "other.html").as_uri())
    tab.expect("#verdict", "8×10 has 2 winning first moves: 5×2 and 4×5.")
    game.start(tab, 2, 3, "you")
    tab.click("#square-1-3")
    tab.expect("#status", "You played 2×1. The computer played (1,1).")
    tab.point(reading.drawn_marks(tab, reading.BITES, reading.ONE_OF_SEVERAL)[0])
    tab.expect(f"{reading.BITES} .tip", "This mark is 3×2")
    tab.screenshot(folder / "other.png")


def read_a_searched_board(tab: Tab, folder: Path) -> None:
    tab.driver.get((folder / "searched.html").as_uri())
    tab.expect("#board-19x20", "1+")
    tab.click("#board-19x20")
    tab.expect("#verdict", "(3,3)")
    tab.expect("#verdict", "may")
    tab.screenshot(folder / "searched.png")


def check(browser: str, folder: Path, drawings: dict[str, str]) -> None:
    with open_tab(browser) as tab:
        for width in (PHONE, DESKTOP):
            use_the_page(tab, folder, width)
        positions.follow_a_bad_link(tab, (folder / "census.html").as_uri())
        use_other_conventions(tab, folder)
        read_a_searched_board(tab, folder)
        for number, (command, svg) in enumerate(drawings.items()):
            path = folder / f"figure-{number:02}.svg"
            path.write_text(svg, "utf-8")
            tab.driver.get(path.as_uri())
            require(tab.evaluate("document.querySelector('parsererror') === null"), f"{command}: malformed SVG")
            outside = tab.evaluate(TEXT_OUTSIDE)
            require(not outside, f"{command}: {outside} is cut off")
