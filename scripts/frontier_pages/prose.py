"""A result in words, which is written once for the README, the frontier's page and the note.

Its text is Markdown with `code` and **bold**, and with mathematics in plain characters between dollars.
It cites as `sources` says.
"""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .sources import SOURCES, with_numbers

Board = tuple[int, int]
Bite = tuple[int, int]


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: Sequence[Sequence[object]]


Part = str | Table


@dataclass(frozen=True)
class Result:
    title: str
    claims: list[str]
    """The README repeats these."""
    details: list[Part]
    method: str
    check: list[Part]

    def parts(self) -> list[Part]:
        """All that follows the claims."""
        return [*self.details, f"**Method.** {self.method}", f"**Check.** {self.check[0]}", *self.check[1:]]


def name(board: Board) -> str:
    return f"{board[0]}x{board[1]}"


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def names(boards: Iterable[Board]) -> str:
    return listed(map(name, boards))


def bite_name(bite: Bite) -> str:
    return f"({bite[0]},{bite[1]})"


def bite_names(bites: Iterable[Bite]) -> str:
    return " ".join(map(bite_name, bites))


def rounded_down(count: int) -> str:
    """To two digits, so that it is true as a lower bound."""
    digits = str(count)
    return f"${digits[0]}.{digits[1]} x 10^{len(digits) - 1}$" if count >= 10**6 else f"{count:,}"


def duration(seconds: float) -> str:
    whole = round(seconds)
    if whole >= 2 * 3600:
        return f"{whole // 3600} h {math.floor(whole % 3600 / 60)} min"
    return f"{whole} s" if whole < 100 else f"{whole // 60} min {whole % 60} s"


def markdown(*parts: Part) -> str:
    def one(part: Part) -> str:
        if isinstance(part, Table):
            lines = [part.header, ["---"] * len(part.header), *part.rows]
            return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines).replace("$", "")
        # A line that began with a sign of a formula would open a list or a quotation.
        text = "".join(it.replace(" ", "\0") if at % 2 else it for at, it in enumerate(with_numbers(part).split("$")))
        indent = "  " if text.startswith("- ") else ""
        return textwrap.fill(text, 120, subsequent_indent=indent, break_on_hyphens=False).replace("\0", " ")

    return "\n\n".join(map(one, parts))


def references() -> str:
    return bullets(f"[@{key}] {source}" for key, source in SOURCES.items())


def bullets(claims: Iterable[str]) -> str:
    return "\n".join(markdown(f"- {claim}") for claim in claims)
