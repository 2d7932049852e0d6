"""Play against the page's computer."""

import random

from selenium.webdriver import Keys

from .browser import Tab


def start(tab: Tab, height: int, width: int, starter: str) -> None:
    for element, value in (("#height", height), ("#width", width), ("#starter", starter)):
        tab.choose(element, value)


def win_by_hints(tab: Tab) -> None:
    start(tab, 4, 5, "you")
    tab.click("#square-4-5")
    tab.expect("#status", "The computer played")
    tab.click("#undo")
    tab.click("#hint")
    tab.expect("#status", "You can win with (3,3).")
    for _ in range(20):
        if tab.evaluate("document.getElementById('hint').disabled"):
            break
        tab.click("#hint")
        tab.click("#bar .hinted")
    tab.expect("#status", "You win!")


def meet_best_play(tab: Tab) -> None:
    """The computer hurries where two bites win, and delays where none does."""
    start(tab, 4, 7, "you")
    tab.click("#square-3-5")
    tab.expect("#status", "The computer played (4,1).")
    start(tab, 4, 5, "you")
    tab.click("#square-3-3")
    tab.expect("#status", "The computer played (2,3).")


def lose_by_keyboard(tab: Tab) -> None:
    start(tab, 2, 3, "you")
    tab.evaluate("document.getElementById('starter').focus()")
    tab.press(Keys.TAB, Keys.UP, Keys.ENTER)
    tab.expect("#status", "You played (1,3). The computer played (2,2).")
    tab.press(Keys.ENTER, Keys.ENTER)
    tab.expect("#status", "The computer wins.")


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
        tab.expect("#status", "The computer wins.")
