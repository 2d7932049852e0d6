"""The full check of every board that is known to have several winning moves."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness import select

from . import proofs, searches
from .records import checked_boards, copy_of_known, is_within
from .runner import Runner

MOVES = """
    SELECT height, width,
        coalesce(hook, printf('%d^%d,%d^%d', width, bite_row - 1, bite_col - 1, height - bite_row + 1)), hook IS NULL
    FROM known_winning_moves
    WHERE (height, width) IN (SELECT height, width FROM known_winning_moves GROUP BY 1, 2 HAVING count(*) > 1)
"""


def check(runner: Runner, minutes: str) -> bool:
    """Checks each finished board that takes no longer than that, and the hooks behind the moves of all the others.

    A board is also checked whole if its hooks together are as large.
    """
    with copy_of_known() as known:
        moves = [((height, width), hook, is_finished) for height, width, hook, is_finished in select(known, MOVES)]
        passed = checked_boards(known)
    is_new = False
    # The largest go first, since they hold many of the others.
    for height, width in sorted({board for board, _, is_finished in moves if is_finished}, reverse=True):
        if is_within((height, width), passed):
            continue
        limit = f"{height}x{width}"
        whole = forecast(runner, limit)
        in_hooks = (forecast(runner, hook)["positions"] for board, hook, _ in moves if board == (height, width))
        if whole["seconds"] <= 60 * float(minutes) or whole["positions"] <= sum(in_hooks):
            is_new |= proofs.boards(runner, limit)
            passed.append((height, width))
    hooks = sorted({hook for board, hook, _ in moves if not is_within(board, passed)})
    return bool(hooks and searches.search(runner, f"{' '.join(hooks)} --check")) or is_new


def forecast(runner: Runner, limit: str) -> Any:
    with TemporaryDirectory() as empty:
        return runner.forecast(Path(empty), f"{limit} {proofs.AS_IT_GOES}")
