"""What readers do to the published page without thinking: double-click, tap, reload, go back, follow a link.

The page is slow to load, so each habit goes on from where the one before it in ALL left it.
"""

import re
from collections.abc import Callable
from functools import partial

from selenium.webdriver import Keys

from . import require
from .browser import Tab
from .reading import BITES, MAP, ONE_OF_SEVERAL, drawn_marks, type_board

SMALLEST_SQUARE = 14
"""In pixels."""


def double_click_a_board(tab: Tab) -> None:
    """At the foot of the screen, where the answer under the map is out of view."""
    type_board(tab, "3x20")
    for target, board in (("#board-4x20", "4x20"), ('#several [data-board="8x10"]', "8x10")):
        tab.of(target, "it.scrollIntoView({block: 'center', inline: 'center'})")
        tab.evaluate(f"scrollBy(0, {tab.box(target)['bottom']} - innerHeight + 130)")
        before = tab.centre(target)
        tab.point(before, presses=2)
        require(tab.of("#wanted", "it.value") == board, f"a double click on {board} shows {tab.text('#verdict')}")
        require(abs(tab.centre(target)[1] - before[1]) < 2, "the page moves under the pointer")


def walk_the_map(tab: Tab) -> None:
    tab.of("#board-8x10", "it.focus()")
    tab.press(Keys.UP, Keys.RIGHT)
    tab.expect("#verdict", "7×11 has")
    require(tab.is_in_view("#verdict") and tab.is_in_view("#board-7x11"), "the arrow keys show no answer")
    tab.press(Keys.ENTER)
    require(tab.is_in_view("#verdict") and tab.is_in_view("#bites svg"), "Enter does not show the bite")


def follow_a_link(tab: Tab) -> None:
    tab.driver.get(tab.evaluate("new URL('?board=10x42', location).href"))
    tab.expect("#verdict", "10×42 has")
    require(tab.is_in_view("#verdict") and tab.is_in_view("#bites svg"), "the answer to a link is out of view")
    require("10×42" in tab.driver.title, f"the title is {tab.driver.title}")


def tap_the_next_mark(tab: Tab) -> None:
    """A tap on the ring round the last mark must give what it gives where there is no ring."""
    x, y = drawn_marks(tab, BITES, ONE_OF_SEVERAL)[0]

    def tap(across: float) -> str:
        tab.click_at((x + across, y), "touch")
        tab.wait_for(f"document.querySelector('{BITES} .verdict') !== null")
        words = tab.text(f"{BITES} .verdict")
        tab.of(f"{BITES} .answer", "it.replaceChildren()")
        return words

    alone, first, after_its_neighbour = tap(5), tap(0), tap(5)
    require(first != alone == after_its_neighbour, f"the taps show {alone}, {first} and {after_its_neighbour}")


def go_back(tab: Tab) -> None:
    type_board(tab, "6x13")
    tab.click("#wider")
    tab.expect("#verdict", "6×41 has")
    tab.of("#board-6x41", "it.focus()")
    tab.press(Keys.RIGHT, Keys.RIGHT)
    for board in ("6×41", "6×13"):
        tab.back()
        tab.expect("#verdict", f"{board} has")


def reload_the_nim_values(tab: Tab) -> None:
    type_board(tab, "3x1000")
    tab.click("#nim")
    tab.driver.refresh()
    require(tab.of("#nim", "it.checked"), "a reload loses the switch")
    value = re.findall(r"nim-value is (\d+)", tab.text("#verdict"))
    require(value == [tab.text("#board-3x1000")] and len(value[0]) > 3, "the map does not show the nim-value")
    least_margin = tab.evaluate("""Math.min(...[...document.querySelectorAll("#heat td[class]")].map((cell) => {
      const text = document.createRange();
      text.selectNodeContents(cell);
      return cell.getBoundingClientRect().width - text.getBoundingClientRect().width;
    }))""")
    require(least_margin >= 8, "the numbers run together")
    require("nim-value" in tab.text(".legend") and "move" not in tab.text(".legend"), "the legend is that of the moves")


def look_up_large_boards(tab: Tab) -> None:
    for board, words in (
        ("3x100000", "has 1 winning first move: (3,70711)."),
        ("100000x3", "has 1 winning first move: (70711,3)."),
        ("2x20000", "has 1 winning first move: (2,20000)."),
        ("1x20000", "has 1 winning first move: (1,2)."),
        ("5000", "has 1 winning first move: (2,2)."),
        ("1000x1001", "at least 1 winning first move: (3,3)."),
        ("1001x1003", "The first player wins"),
    ):
        type_board(tab, board)
        tab.expect("#verdict", words)
    looks = [tab.of(f'#bites [data-bite="{bite}"]', "it.classList[0]") for bite in ("1,9", "2,4", "3,3", "9,9")]
    require(looks == ["loses", "loses", "loses", "open"], f"the corner of 1001x1003 shows {looks}")
    require(tab.is_in_view("#bites .verdicts svg"), "the verdicts are out of view")


def arrive_and_type(tab: Tab) -> None:
    require(tab.evaluate("scrollY") == 0 and tab.is_in_view("#wanted"), "the box is not on the first screen")
    type_board(tab, "10 by 42")
    tab.expect("#verdict", "10×42 has")
    require(tab.is_in_view("#verdict"), "the answer is out of view")


def keep_the_hint_and_the_game(tab: Tab) -> None:
    tab.click("#square-3-4")
    tab.click("#hint")
    state = "[...document.querySelectorAll('#bar button')].map((it) => it.textContent + it.ariaDisabled).join()"
    before = tab.evaluate(state), tab.text("#status")
    require("★" in before[0] and "true" in before[0], "there is no hint in a game")
    tab.of('#bar [tabindex="0"]', "it.focus()")
    for act in (partial(tab.press, Keys.LEFT), tab.driver.refresh):
        act()
        require((tab.evaluate(state), tab.text("#status")) == before, "the hint or the game is lost")


def see_the_bite_of_a_long_board(tab: Tab) -> None:
    type_board(tab, "4x3000")
    (bite,) = re.findall(r"\((\d+,\d+)\)", tab.text("#verdict"))
    square = f'#bites .bitten[data-bite="{bite}"]'
    require(tab.of(square, "it") and tab.is_in_view(square), "the bitten square is not drawn")
    require(tab.box(square)["width"] >= SMALLEST_SQUARE, "the bite is a speck")
    tab.expect("#bites .squares", bite.split(",")[1])


def compare_the_counts(tab: Tab) -> None:
    listed = tab.evaluate("document.querySelectorAll('#several [data-board]').length")
    tab.expect("header", f"moves are known on {listed} of them")


def read_the_legend(tab: Tab) -> None:
    entries = tab.evaluate("[...document.querySelectorAll('.legend span')].map((it) => it.className)")
    require(entries == ["moves-1", "moves-2", "moves-3", "moves-0", "searched", "blank"], f"the legend has {entries}")


def walk_a_crowded_plot(tab: Tab) -> None:
    tab.of(f"{MAP} .picture", "it.focus()")
    tab.press(Keys.TAB, Keys.HOME, *[Keys.PAGE_DOWN] * 10)
    ring = f"{BITES} .ring"
    for key, axis, sign in ((Keys.DOWN, "cy", 1), (Keys.UP, "cy", -1), (Keys.LEFT, "cx", -1), (Keys.RIGHT, "cx", 1)):
        before = tab.of(ring, f"it.{axis}.baseVal.value")
        tab.press(key)
        require((tab.of(ring, f"it.{axis}.baseVal.value") - before) * sign >= 5, "an arrow key does not go its way")
    before = tab.text(f"{BITES} .tip")
    tab.press_with_shift(Keys.RIGHT)
    require(tab.text(f"{BITES} .tip") != before, "Shift does not reach the next mark")
    tab.press_with_shift(Keys.LEFT)
    require(tab.text(f"{BITES} .tip") == before, "Shift does not go one by one")
    require(tab.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page scrolls sideways")


ALL: list[Callable[[Tab], None]] = [
    arrive_and_type,
    compare_the_counts,
    read_the_legend,
    double_click_a_board,
    walk_the_map,
    look_up_large_boards,
    see_the_bite_of_a_long_board,
    go_back,
    tap_the_next_mark,
    walk_a_crowded_plot,
    follow_a_link,
    keep_the_hint_and_the_game,
    reload_the_nim_values,
]
