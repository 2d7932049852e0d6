"""Read the page's boards and plots, as a lecturer would."""

from selenium.webdriver import Keys

from . import require
from .browser import Point, Tab

MAP, BITES, TRACKS = '[data-kind="map"]', '[data-kind="bites"]', '[data-kind="tracks"]:not([hidden])'
TWO_MOVES, ONE_OF_SEVERAL, FIRST_TRACK = "#0072b2", "#cc79a7", "#0072b2"


def type_board(tab: Tab, board: str) -> None:
    tab.choose("#wanted", board)
    tab.click("#wanted")
    tab.press(Keys.ENTER)


def expect_view(tab: Tab, board: str, height: int) -> None:
    """Every control agrees on what is shown."""
    tab.wait_for(f"document.getElementById('wanted').value === '{board}'")
    tab.expect("#verdict", board.replace("x", "×") + " has")
    shown = [tab.of('#heat [aria-selected="true"]', "it.id"), tab.of("#tracks", "it.value")]
    shown += tab.evaluate(
        "[...document.querySelectorAll('[data-height]:not([hidden])')].map((it) => it.dataset.height)"
    )
    require(shown == [f"board-{board}", str(height), str(height)], f"the page shows {shown}, not {board} and {height}")


def browse(tab: Tab) -> None:
    tab.click("#board-6x13")
    tab.expect("#verdict", "6×13 has 2 winning first moves: (4,12) and (5,9).")
    require(tab.evaluate("document.querySelectorAll('#bites svg').length") == 2, "the bites are not drawn")
    tab.press(Keys.DOWN, Keys.DOWN, Keys.LEFT, Keys.LEFT, Keys.LEFT)
    tab.expect("#verdict", "8×10 has 2 winning first moves: (4,9) and (5,6).")
    tab.click("#wider")
    tab.expect("#verdict", "4×38 has")
    for board, words in (
        ("13x6", "(9,5) and (12,4)"),
        ("2x500", "(2,500)"),
        ("900x901", "is not solved yet"),
        ("8 x 10", "(4,9)"),
    ):
        type_board(tab, board)
        tab.expect("#verdict", words)
    for mistake, words in (("<b>", "Write a board"), ("0x5", "from 1 to"), ("2,1,3", "longest first")):
        type_board(tab, mistake)
        tab.expect("#find .mistake", words)


def show_nim_values(tab: Tab) -> None:
    tab.click("#nim")
    tab.click("#board-12x12")
    tab.expect("#board-12x12", "41")
    tab.expect("#verdict", "Its nim-value is 41.")
    tab.click("#nim")


def keep_the_address(tab: Tab, page: str, elsewhere: str) -> None:
    tab.driver.get(page)
    expect_view(tab, "8x10", 3)
    type_board(tab, "10x29")
    tab.choose("#tracks", 10)
    tab.click('nav a[href="#plots"]')
    link = f"{page}?board=10x29&height=10#plots"
    tab.wait_for("location.hash === '#plots'")
    require(tab.evaluate("location.href") == link, f"the address is {tab.evaluate('location.href')}")
    tab.driver.refresh()
    expect_view(tab, "10x29", 10)
    tab.driver.get(elsewhere)
    tab.back()
    expect_view(tab, "10x29", 10)
    tab.click("#board-9x30")
    expect_view(tab, "9x30", 10)
    tab.back()
    expect_view(tab, "10x29", 10)
    for address, board, height in ((link, "10x29", 10), (f"{page}?board=%3Cb%3E&height=99", "8x10", 3)):
        tab.driver.get(elsewhere)
        tab.driver.get(address)
        expect_view(tab, board, height)


def choose_from_the_list(tab: Tab) -> None:
    for board, moves in (("6x13", "(4,12) and (5,9)"), ("14x16", "(3,12) and (9,10)")):
        row = f'#several [data-board="{board}"]'
        tab.expect(row, moves)
        tab.scroll_to(row)
        before = tab.box(row)["top"]
        tab.click_at(tab.centre(f"{row} button"))
        tab.expect("#one-of-several .verdict", moves)
        require(abs(tab.box(row)["top"] - before) < 2, "the page jumps")
        require(tab.is_in_view("#one-of-several .verdict") and tab.is_in_view(row), "the answer or the list is hidden")


def drawn_marks(tab: Tab, plot: str, colour: str) -> list[Point]:
    """Where the picture has marks of a colour, whatever the script believes."""
    tab.scroll_to(f"{plot} svg")
    centres = """it.getAttribute('d').split('M').slice(1).map((outline) => {
      const alone = it.parentNode.appendChild(it.cloneNode());
      alone.setAttribute('d', 'M' + outline);
      const box = alone.getBoundingClientRect();
      alone.remove();
      return [box.x + box.width / 2, box.y + box.height / 2];
    })"""
    return [(x, y) for x, y in tab.of(f'{plot} path[fill="{colour}"]', centres)]


def read_marks_by_pointer(tab: Tab) -> None:
    tab.choose("#tracks", 4)
    for plot, colour, words in (
        (BITES, ONE_OF_SEVERAL, "This mark is (4,12), which leaves 3 rows of 13 and 3 rows of 11."),
        (TRACKS, FIRST_TRACK, "4×4 has 1 winning first move: (2,2)."),
        (MAP, TWO_MOVES, "6×13 has 2 winning first moves: (4,12) and (5,9)."),
    ):
        tab.point(drawn_marks(tab, plot, colour)[0])
        tab.expect(f"{plot} .tip", words)
    blob = drawn_marks(tab, MAP, TWO_MOVES)[1]
    tab.point(blob)
    for board in ("7×29 has 2", "7×30 has 2"):
        tab.expect(f"{MAP} .tip", board)
    tab.click_at(blob)
    first = tab.text("#verdict")
    require(first.startswith("7×") and tab.is_on_screen(f"{MAP} .verdict"), "a click does not show the board")
    tab.click(f"{MAP} .answer button")
    require({first[:4], tab.text(f"{MAP} .verdict")[:4]} == {"7×29", "7×30"}, "one board of the blob is out of reach")
    tab.click_at(drawn_marks(tab, MAP, TWO_MOVES)[0], "touch")
    tab.wait_for("location.search.includes('board=6x13')")
    tab.expect(f"{MAP} .verdict", "(4,12) and (5,9)")


def read_marks_by_keyboard(tab: Tab) -> None:
    tab.point((1, 1))
    tab.of("#restart", "it.focus()")
    tab.press(Keys.TAB, Keys.HOME)
    tab.expect(f"{MAP} .tip", "1×1 has no winning move")
    for _ in range(3):
        tab.press_with_shift(Keys.RIGHT)
    tab.expect(f"{MAP} .tip p", "7×30 has 2 winning first moves: (4,21) and (5,20).")
    tab.press(Keys.ENTER)
    tab.expect(f"{MAP} .verdict", "7×30 has")
    tab.choose("#tracks", 4)
    tab.of("#tracks", "it.focus()")
    tab.press(Keys.TAB, Keys.HOME, Keys.ENTER)
    tab.expect(f"{TRACKS} .tip", "which leaves 3 rows of 2 and 1 row of 1")
    tab.expect("#verdict", "4×2 has")
