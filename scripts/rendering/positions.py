"""Any position on the page, and whether the page's answers are those of chomp."""

import json
from itertools import combinations_with_replacement
from pathlib import Path

from selenium.webdriver import Keys

from . import Chomp, require
from .browser import Tab
from .cases import SEARCHED
from .reading import type_board

LARGE = ["100^3,61", "13^11,7,2", "100,1^98"]
"""At or near the page's limits."""


def stars(tab: Tab) -> list[str]:
    return list(tab.evaluate("[...document.querySelectorAll('#explored .hinted')].map((it) => it.id)"))


def explore(tab: Tab) -> None:
    type_board(tab, "5,5,3")
    tab.expect("#outcome", "5,5,3 is a P-position")
    require(tab.is_in_view("#outcome") and not stars(tab), "the answer for a position is out of view, or starred")
    for text, words in (("3,5", "longest first"), ("14x14", "too large"), ("<b>1</b>", "Write a"), ("2x3", "")):
        tab.choose("#rows", text)
        tab.of("#rows", "it.focus()")
        tab.press(Keys.ENTER)
        tab.expect("#set-up .mistake", words)
    tab.expect("#outcome", "2×3 is an N-position: the player to move wins with (2,3).")
    for step, words in (("#explored-2-3", "3,2 is a P"), ("#explored-2-2", "3,1 is an N"), ("#unbite", "3,2 is a P")):
        tab.click(step)
        tab.expect("#outcome", words)
    tab.back()
    require(stars(tab) == ["explored-1-3"], f"3,1 has the stars {stars(tab)}")
    tab.driver.get(tab.of("#link", "it.href"))
    tab.expect("#outcome", "3,1 is an N-position: the player to move wins with (1,3).")
    require(tab.is_in_view("#outcome") and tab.driver.title.startswith("3,1 "), "a link does not open at its position")
    tab.click("#play-on")
    tab.click("#square-1-3")
    tab.expect("#status", "You played (1,3). The computer played (1,2).")


def follow_a_bad_link(tab: Tab, page: str) -> None:
    tab.driver.get(f"{page}?position=%3Cimg+src%3Dx%3E&bites=9.9&game=1000x1000&moves=0.0-%3Cb%3E#position")
    tab.expect("#set-up .mistake", "The link's position is not shown.")
    tab.expect("#status", "Your move.")
    require(tab.is_in_view("#set-up .mistake") and not tab.of("img", "it"), "a bad link is not explained as text")


def analyzed(chomp: Chomp, folder: Path) -> list[list[object]]:
    """Positions as typed, each with its winning bites and its best move."""
    rows = sorted(combinations_with_replacement(range(10, -1, -1), 8))[1:]
    within = [",".join(map(str, position)) for position in rows]
    # The page answers from a table that holds the position, if it has one. Going up, it must make a new one each time.
    texts = within[::101] + ["8x10"] + within + LARGE
    (folder / "positions.txt").write_text("\n".join(texts), "utf-8")
    lines = chomp("analyze --file positions.txt --values", "--format json").splitlines()
    answers = zip(texts, map(json.loads, lines), strict=True)
    return [[text, it["winning_moves"], it["best_move"] or [1, 1]] for text, it in answers]


def compare_with_analyze(tab: Tab, answers: list[list[object]]) -> None:
    differing = """return JSON.parse(arguments[0]).filter(([text, ...expected]) => {
      const rows = solver.read(text);
      return JSON.stringify([solver.winningMoves(rows), solver.bestMove(rows)]) !== JSON.stringify(expected);
    }).slice(0, 5)"""
    wrong = tab.driver.execute_script(differing, json.dumps(answers))
    require(not wrong, f"the page does not agree with {wrong}")


def first_moves(chomp: Chomp) -> dict[str, list[str]]:
    """On boards that are too large for SQL to solve on the spot."""
    query = """WITH side(n) AS (SELECT value FROM generate_series(19, 32))
               SELECT a.n || 'x' || b.n AS board, (SELECT json_group_array(verdict)
                                                   FROM first_moves_of(a.n || 'x' || b.n)) AS verdicts
               FROM side AS a, side AS b WHERE a.n <> b.n"""
    rows = map(json.loads, chomp(f'sql "{query}" {SEARCHED}', "--format json").splitlines())
    return {row["board"]: json.loads(row["verdicts"]) for row in rows}


def compare_with_sql(tab: Tab, boards: dict[str, list[str]]) -> None:
    require({it for board in boards.values() for it in board} == {"wins", "loses", "open"}, "a verdict is not tried")
    differing = """return Object.entries(JSON.parse(arguments[0])).filter(([board, expected]) => {
      const { verdict, counts } = verdicts.of(census.find(parseBoard(board)));
      const isCounted = ([name, count]) => count === expected.filter((it) => it === name).length;
      return !same(bitesOf(parsePosition(board)).slice(1).map(verdict), expected)
        || !Object.entries(counts).every(isCounted);
    }).map(([board]) => board)"""
    wrong = tab.driver.execute_script(differing, json.dumps(boards))
    require(not wrong, f"the page and first_moves_of differ on {wrong}")
