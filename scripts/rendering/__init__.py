"""The parts of render_check.py."""

from collections.abc import Callable

Chomp = Callable[[str, str], str]
"""Runs a command with more options, and returns what it prints."""

Checks = dict[str, Callable[[], None]]
"""By name. Each raises CheckFailed."""


class CheckFailed(Exception):
    """An output did not render as it should."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise CheckFailed(complaint)
