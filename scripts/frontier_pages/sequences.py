"""The b-files of the sequences in the OEIS that the frontier extends."""

from dataclasses import dataclass

from .evidence import Evidence, published
from .nim_values import of_squares
from .prose import Table
from .three_rows import Move, in_row

LAST_INDEX = 10_000
"""The usual length of a b-file."""
AGREEMENT = (
    "Each b-file extends a sequence of the OEIS [@oeis], and agrees with the model-transcribed terms of it in "
    "`data/published`."
)


@dataclass(frozen=True)
class Sequence:
    number: str
    meaning: str
    terms: dict[int, int]

    @property
    def file(self) -> str:
        return f"b{self.number[1:]}.txt"

    def known(self) -> dict[int, int]:
        files = [f"oeis_{self.number}.csv", *(["oeis_A069001_end.csv"] if self.number == "A069001" else [])]
        return {int(index): int(term) for file in files for index, term in published(file)}

    def text(self) -> str:
        wrong = [index for index, term in self.known().items() if self.terms.get(index, term) != term]
        if wrong:
            raise SystemExit(f"term {wrong[0]} of {self.number} differs from the published one; report it")
        return "".join(f"{index} {term}\n" for index, term in self.terms.items())


def extended(evidence: Evidence, moves: list[Move]) -> list[Sequence]:
    db, second, third = evidence.db, in_row(moves, 2), in_row(moves, 3)
    counts = db.execute("SELECT width, n_p_positions FROM boards_both_ways WHERE height = 3 ORDER BY 1")
    values = db.execute("SELECT height + width - 3, nim_value FROM nim_values WHERE 3 IN (height, width) ORDER BY 1")
    found = [
        ("A029899", "the number of P-positions in $3 x n$", {0: 0} | dict(counts)),
        ("A029900", "$p$ in the P-position $(p,n,n)$", {col - 1: width for width, col in second}),
        ("A029901", "$p$ in the P-positions $(p,p,r)$", dict(enumerate(width for width, _ in third))),
        ("A029902", "$r$ in the P-positions $(p,p,r)$", dict(enumerate(col - 1 for _, col in third))),
        ("A069001", "the nim-value of $3 x n$", dict(values)),
        ("A225366", "the nim-value of $n x n$", of_squares(evidence)),
    ]
    cut = (Sequence(number, meaning, {n: it[n] for n in it if n <= LAST_INDEX}) for number, meaning, it in found)
    return [sequence for sequence in cut if max(sequence.terms, default=0) > max(sequence.known())]


def table(sequences: list[Sequence]) -> Table:
    rows = [[it.number, it.meaning, f"{max(it.known()):,}", f"{max(it.terms):,}", f"`{it.file}`"] for it in sequences]
    return Table(["sequence", "its terms", "known to $n$", "here to $n$", "b-file"], rows)
