"""The nim-values of boards."""

from .evidence import Evidence, corners_of, last_published, rows_of
from .prose import Result, Table, name, names

VALUES_PER_TABLE = 10


def valued_widths(evidence: Evidence) -> dict[int, int]:
    return dict(evidence.db.execute("SELECT height, max(width) FROM nim_values GROUP BY 1 ORDER BY 1"))


def of_squares(evidence: Evidence) -> dict[int, int]:
    return dict(evidence.db.execute("SELECT height, nim_value FROM nim_values WHERE height = width ORDER BY 1"))


def widest(limit: str, height: int) -> int:
    """The greatest width at which a board of this height fits in the limit, turned either way."""
    rows = rows_of(limit)
    return max(rows[height - 1] if height <= len(rows) else 0, sum(length >= height for length in rows))


def indexing(limit: str) -> object:
    """Two runs give a position the same rank only if this is equal. No rank depends on the longest rows' length."""
    rows, words = rows_of(limit), limit.split()
    height = int(words[words.index("--strip-height") + 1]) if "--strip-height" in words else len(rows)
    return height, [length for length in rows if length < rows[0]]


def widths_computed_twice(evidence: Evidence, heights: list[int]) -> dict[int, int]:
    runs = evidence.finished_runs("command LIKE 'chomp enumerate % --nim-values %'")
    pairs = [(one, other) for one in runs for other in runs if indexing(one) != indexing(other)]
    widths = {it: max((min(widest(one, it), widest(other, it)) for one, other in pairs), default=0) for it in heights}
    return {height: width for height, width in widths.items() if width >= height}


def result(evidence: Evidence) -> Result | None:
    widths, squares = valued_widths(evidence), list(of_squares(evidence).items())
    if not widths:
        return None
    side = last_published("oeis_A225366.csv")
    earlier = [(3, last_published("oeis_A069001_end.csv")), (4, last_published("nim_values_4xn.csv")), (side, side)]
    twice = corners_of(widths_computed_twice(evidence, list(widths)))
    if twice in ([], corners_of(widths)):
        standing = f"Each is computed {'twice' if twice else 'once'}."
    else:
        standing = f"Those within {names(twice)} are computed twice, and the others once."
    claim = (
        f"**The nim-value of every board within {names(corners_of(widths))}** is computed. The earlier values that we "
        f"know [@oeis] [@calr3] end at {names(earlier)}. {standing}"
    )
    parts = [squares[start : start + VALUES_PER_TABLE] for start in range(0, len(squares), VALUES_PER_TABLE)]
    tables = [Table(["$n$", *(str(n) for n, _ in it)], [["$n x n$", *(value for _, value in it)]]) for it in parts]
    meaning = (
        "The nim-value of a position is the least whole number that is the nim-value of no position that one bite "
        f"leaves. The poison is never eaten, so {name((1, 1))} has the value 0. These are the values of the squares, "
        "and `nim_values.csv` has them all."
    )
    method = (
        "`chomp enumerate --nim-values` sweeps once for each value. Among the positions that have no lower value, "
        "those of that value obey the rule for P-positions."
    )
    check = (
        "The values equal the published ones that we hold, which are model-transcribed. The outcomes of each run "
        "passed `chomp verify --full all`. That does not cover values other than 0, which `chomp verify` computes "
        "again from the definition only on the smaller boards that `proofs.txt` names."
    )
    return Result("Nim-values", [claim], [meaning, *tables], method, [check])
