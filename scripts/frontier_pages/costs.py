"""What the runs cost."""

from math import comb

from frontier_jobs.records import COSTS, Cost, read_rows
from harness import REPOSITORY

from .evidence import Evidence
from .hooks import positions_left, read_rows_of
from .prose import Part, Table, duration, size

HEADLINE_LIMITS = ["16x16", "10x42", "21x21", "3x50000", "`1001^2,2^999`"]


def of_strips() -> list[Part]:
    def row(cost: Cost) -> list[str]:
        return [
            f"`{cost.limit}`",
            f"{cost.positions:.1e}",
            f"{duration(cost.seconds)} ({cost.forecast_time})",
            f"{size(cost.peak_memory_bytes)} ({cost.forecast_memory})",
            f"{size(cost.disk_bytes)} ({cost.forecast_disk})",
            duration(cost.verify_seconds),
        ]

    header = ["limit", "positions", "time (forecast)", "memory (forecast)", "disk (forecast)", "`verify`"]
    by_machine: dict[str, list[list[str]]] = {}
    for cost in read_rows(COSTS, Cost):
        # Virtual machines give several generations of a CPU one name.
        by_machine.setdefault(f"{cost.cpu}, with the `{cost.kernel}` kernel", []).append(row(cost))
    return [part for machine, rows in by_machine.items() for part in (f"On the {machine}:", Table(header, rows))]


def of_proofs(evidence: Evidence) -> Table:
    rows = [
        [f"`{it.limit}`", duration(it.seconds), size(it.disk_bytes), f"{it.positions_checked:.1e}"]
        + [duration(it.verify_seconds), f"{it.cpu}, `{it.kernel}`"]
        for it in evidence.proofs
    ]
    return Table(["`chomp enumerate`", "time", "database", "positions checked", "full check", "machine"], rows)


def of_searches(evidence: Evidence) -> Table:
    rows = [
        [f"`{it.words}`", f"{it.positions:.1e}", duration(it.seconds), "yes" if it.is_over else "no"]
        for it in evidence.searches
    ]
    return Table(["`chomp search`", "positions", "time", "ran to its end"], rows)


def positions_in_words(limit: str) -> str:
    if "x" in limit:
        height, width = map(int, limit.split("x"))
        count = comb(height + width, height) - 1
    else:
        rows = read_rows_of(limit.strip("`"))
        count = positions_left((len(rows), rows[0]), (rows.count(rows[0]) + 1, rows[-1] + 1))
    thousands = (len(str(count)) - 1) // 3
    return f"{count / 1000**thousands:.0f} {['million', 'billion', 'trillion'][thousands - 2]}"


def headline_speeds() -> Table:
    """The README repeats these rows of docs/performance.md."""
    lines = (REPOSITORY / "docs/performance.md").read_text(encoding="utf-8").splitlines()

    def row(limit: str) -> list[str]:
        _, time, _, database, *_ = next(it for it in lines if it.startswith(f"| {limit} |"))[2:].split(" | ")
        return [limit, positions_in_words(limit), time, database]

    return Table(["limit", "positions that fit", "time", "database"], [row(limit) for limit in HEADLINE_LIMITS])
