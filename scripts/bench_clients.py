#!/usr/bin/env python3
"""Time the SQLite extension and the Python package against the command and the Rust library.

    cargo build --release --bins --example bench_outcome
    scripts/build_extension.sh target/ext
    pip install . pandas
    scripts/bench_clients.py

Each ratio is the median of rounds that alternate its two sides, whose answers must agree. It exits with 1 if a target
is missed.
"""

import importlib
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bench_queries import needs_the_census, random_position, text
from harness import REPOSITORY, measure, parser_for, spread

# By name, so that the other scripts can be type-checked without them.
chomp_census, pandas = map(importlib.import_module, ["chomp_census", "pandas"])

HEIGHT, WIDTH = 4, 500
LIMIT = f"{HEIGHT}x{WIDTH}"
LOOKUPS = 20_000
# Gives its time in seconds, and its answer.
Side = Callable[[], tuple[float, object]]


def compare(name: str, ours: Side, theirs: Side, rounds: int, target: float, or_under: float = 0.0) -> bool:
    times = []
    for _ in range(rounds):
        (our_time, our_answer), (their_time, their_answer) = ours(), theirs()
        if our_answer != their_answer:
            sys.exit(f"{name}: the answers differ")
        times.append((our_time, their_time, our_time / their_time))
    our_time, their_time, ratio = (statistics.median(column) for column in zip(*times, strict=True))
    ratios, is_met = [row[2] for row in times], bool(ratio < target or our_time < or_under)
    print(
        f"{name}: {our_time:.3g} s against {their_time:.3g} s, "
        f"ratio {spread(ratios)}, target {target}: {'met' if is_met else 'MISSED'}",
        flush=True,
    )
    return is_met


def command(words: list[str]) -> Side:
    def side() -> tuple[float, object]:
        ran = measure(words, Path.cwd())
        return ran.seconds, ran.output.split()

    return side


def through_the_extension(chomp: list[str], extension: Path, db: Path, rounds: int) -> list[bool]:
    shell = ["sqlite3", "-csv", "-header", str(db), f'.load "{extension}"']
    queries = {
        "summed": f"SELECT count(*) AS n, sum(row4) AS total FROM p_positions({HEIGHT}, {WIDTH})",
        "to CSV": f"SELECT row1, row2, row3, row4 FROM p_positions({HEIGHT}, {WIDTH})",
    }
    return [
        compare(
            f"p_positions {name}, extension over chomp sql",
            command([*shell, query]),
            command([*chomp, "sql", query, "--format", "csv"]),
            rounds,
            1.5,
        )
        for name, query in queries.items()
    ]


def as_an_array(chomp: list[str], db: Path, rounds: int) -> bool:
    def directly() -> tuple[float, object]:
        started = time.perf_counter()
        array = chomp_census.Tablebase(db).p_positions(LIMIT)
        return time.perf_counter() - started, array.tobytes()

    def by_way_of_csv() -> tuple[float, object]:
        started = time.perf_counter()
        with db.with_suffix(".csv").open("w") as file:
            subprocess.run([*chomp, "export", LIMIT], stdout=file, stderr=subprocess.DEVNULL, check=True)
        frame = pandas.read_csv(file.name)
        return time.perf_counter() - started, frame.to_numpy().tobytes()

    return compare("Tablebase.p_positions over export and read_csv", directly, by_way_of_csv, rounds, 0.2)


def one_outcome(name: str, positions: list[list[int]], rust: Path, db: Path, rounds: int) -> bool:
    def from_python() -> tuple[float, object]:
        base = chomp_census.Tablebase(db)
        started = time.perf_counter()
        outcomes = [base.outcome(position) for position in positions]
        return (time.perf_counter() - started) / len(positions), "".join(outcomes)

    def from_rust() -> tuple[float, object]:
        lines = "\n".join(map(text, positions))
        seconds, outcomes = subprocess.check_output([rust, db], input=lines, text=True).split()
        return float(seconds) / len(positions), outcomes

    return compare(f"outcome of {name}, Python over Rust", from_python, from_rust, rounds, 2.0, or_under=20e-6)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--extension", type=Path, default=REPOSITORY / "target/ext/chomp", help="without its ending")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    rust, rng = options.chomp.parent / "examples/bench_outcome", random.Random(1)
    scattered = [*filter(needs_the_census, (random_position(rng, HEIGHT, WIDTH) for _ in range(LOOKUPS)))]
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "chomp.db")
        chomp = [str(options.chomp), "--db", str(db)]
        measure([*chomp, "enumerate", LIMIT], Path(folder))
        met = [
            *through_the_extension(chomp, options.extension, db, options.rounds),
            as_an_array(chomp, db, options.rounds),
            one_outcome("random positions", scattered, rust, db, options.rounds),
            one_outcome("one position", scattered[:1] * LOOKUPS, rust, db, options.rounds),
        ]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
