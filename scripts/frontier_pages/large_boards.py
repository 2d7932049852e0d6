"""Two boards of a million squares."""

from .evidence import Evidence
from .hooks import Hooks
from .prose import Bite, Board, Result, bite_name, listed, name, rounded_down
from .standing import tally

NEARLY_SQUARE, ASKED = (1000, 1001), (1001, 1003)


def bites(some: list[Bite]) -> str:
    return listed(map(bite_name, some))


def confirmations(hooks: Hooks, board: Board, verdicts: list[Bite]) -> str:
    confirmed = [bite for bite in verdicts if hooks.is_confirmed(board, bite)]
    once = [bite for bite in verdicts if bite not in confirmed]
    states = [f"confirmed for {bites(confirmed)}"] if confirmed else []
    states += [f"unconfirmed for {bites(once)}"] if once else []
    return f"On {name(board)}, the verdict is {', and '.join(states)}."


def result(evidence: Evidence) -> Result | None:
    hooks = evidence.hooks
    if not (wins := hooks.wins.get(NEARLY_SQUARE)):
        return None
    prospects = hooks.prospects(ASKED)
    if not (losing := prospects.losing) or not (left := prospects.cheapest):
        return None
    found = hooks.wins.get(ASKED, [])
    answer = f"**{bites(found)} wins it**" if found else "no winning move is known"
    standings = evidence.standings.of_verdicts(NEARLY_SQUARE, wins) + evidence.standings.of_verdicts(
        ASKED, losing + found
    )
    claim = (
        f"**The bite {bites(wins)} wins {name(NEARLY_SQUARE)}.** Zeilberger has asked for the winning moves of "
        f"{name(ASKED)}. There {bites(losing)} are proved to lose, and {answer}. "
        f"{tally('these {} verdicts', standings)}"
    )
    rest = (
        f"Every bite in the top row or the left column of {name(ASKED)} loses too, since it leaves a smaller board. "
        f"The cheapest undecided bite is {bite_name(left[1])}, whose hook has {rounded_down(left[0])} positions."
    )
    heights = range(wins[0][0], NEARLY_SQUARE[0] + 1)
    query = "SELECT count(*) FROM known_winning_moves WHERE width = height + 1 AND height <= ? AND bite_row = ?"
    (won,) = evidence.db.execute(f"{query} AND bite_col = ?", (heights[-1], *wins[0])).fetchone()
    family = (
        f"Of the {len(heights):,} boards $n x (n + 1)$ with ${heights[0]} <= n <= {heights[-1]}$, {won} are won by "
        f"{bite_name(wins[0])}."
    )
    method = "These are searched boards. The hooks of bites so near the poison are thin, however large the board is."
    check = f"{confirmations(hooks, NEARLY_SQUARE, wins)} {confirmations(hooks, ASKED, sorted(losing + found))}"
    return Result(f"{name(NEARLY_SQUARE)} and {name(ASKED)}", [claim], [f"{rest} {family}"], method, [check])
