#!/usr/bin/env python3
"""Kills `chomp enumerate` or `chomp search` at random moments, and checks that it always ends as an unbroken run does.

Each census is killed and resumed, under other threads, memory, tiles and journals, until it finishes.
Its tables must then equal the unbroken run's byte for byte, and `chomp verify` must pass.
"""

import argparse
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from harness import add_binary_option, measure

WORK = {
    "boards": [f"enumerate {region}" for region in ["17", "9x40", "4x500", "3x3000", "--max-squares 230"]],
    "shapes": [f"enumerate {shape}" for shape in ["36^4,4^26", "300^2,2^298", "120,4^86", "30^3,20,9^2,3^20"]],
    "values": [f"enumerate {limit} --nim-values" for limit in ["14", "3x300 4x80", "20^3,3^12 9 --keep-positions"]],
    "results": [
        f"enumerate {limit} --results-only"
        for limit in ["17", "16 --check", "4x300 --check", "3x3000", "30^4,4^20 --check"]
    ],
    "checks": ["enumerate 16 --check", "enumerate 4x400 200^2,2^150 --check", "search 30 --max-positions 3e7 --check"],
    "searches": [
        "search 40 --max-positions 1e8",
        "search 19x30 8x60 --max-positions 1e8",
        "search 50 --max-positions 5e7 --keep-positions",
    ],
}
SHAPE_QUERIES = [
    "SELECT shape, nim_value FROM shape_nim_values ORDER BY shape",
    "SELECT shape, n_positions, n_p_positions, summary_only FROM shapes ORDER BY shape",
    "SELECT shape FROM checks ORDER BY shape",
    "SELECT * FROM shape_verdicts ORDER BY shape",
    "SELECT * FROM known_winning_moves ORDER BY height, width, bite_row",
]


def tables(folder: Path) -> dict[str, object]:
    with closing(sqlite3.connect(folder / "census.db")) as database:
        rows: dict[str, object] = {query: database.execute(query).fetchall() for query in SHAPE_QUERIES}
    rows["folders"] = sorted(file.name for file in folder.iterdir() if file.is_dir())
    return rows | {file.name: file.read_bytes() for file in folder.glob("tables/*")}


def run_until_killed(command: list[str], folder: Path, moment: str, seconds: float, rng: random.Random) -> bool:
    """Says whether the kill came before the run's own end."""
    options = ["--threads", str(rng.choice([1, 2, 3, 8])), "--memory", rng.choice(["64M", "80M", "2G"])]
    options += rng.choice([[], [], ["--journal", "wal"], ["--journal", "rollback"]])
    tiles = rng.choice([{}, {"CHOMP_TILE_POSITIONS": str(1 << rng.randint(16, 24))}])
    # These strips are too small for the planner to choose waves.
    tiles |= {"CHOMP_WAVE_ROWS": str(rng.choice([0, 2, 4])) if "x" not in command[2] else "0"}
    child = subprocess.Popen(
        command + options, cwd=folder, env=os.environ | tiles, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    if moment == "first":
        time.sleep(rng.uniform(0, 0.04))
    elif moment == "middle":
        time.sleep(rng.uniform(0, seconds))
    elif moment == "never":
        # A run that is over before its first save would otherwise be killed for ever.
        child.wait()
    else:
        # The folder of tables appears when the run has only those left to write.
        while child.poll() is None and not (folder / "tables").exists():
            time.sleep(0.0002)
        time.sleep(rng.uniform(0, 0.003))
    child.kill()
    log = child.communicate()[1].decode()
    if child.returncode not in (0, -9):
        sys.exit(f"{command + options} exited with {child.returncode}: {log}")
    return child.returncode == -9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--work", choices=WORK, default="boards")
    parser.add_argument("--seed", type=int, default=1)
    add_binary_option(parser)
    options = parser.parse_args()
    rng, kills, censuses = random.Random(options.seed), Counter[str](), 0
    for number, work in enumerate(WORK[options.work], 1):
        command = [str(options.chomp), *work.split(), "--db", "census.db", "--out", "tables"]
        with tempfile.TemporaryDirectory() as name:
            seconds, expected = measure(command, Path(name)).seconds, tables(Path(name))
            has_tables = (Path(name) / "tables").exists()
        while kills.total() < options.kills * number / len(WORK[options.work]):
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                while True:
                    # A shape has no folder of tables to wait for.
                    moment = rng.choices(["first", "middle", "last", "never"], [3, 8, has_tables, 0.5])[0]
                    if not run_until_killed(command, folder, moment, seconds * 0.7, rng):
                        break
                    kills[moment] += 1
                if tables(folder) != expected:
                    sys.exit(f"the tables of `{work}` differ after kills (seed {options.seed})")
                measure([str(options.chomp), "verify", "--db", "census.db", "--samples", "200"], folder)
                censuses += 1
    print(f"{kills.total()} kills {dict(kills)} over {censuses} censuses: each ended in the tables of an unbroken run")


if __name__ == "__main__":
    main()
