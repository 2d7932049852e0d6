#!/usr/bin/env python3
"""Kills `chomp enumerate` at random moments, and checks that it always ends as an unbroken run does.

Each census is killed and resumed, under other threads, memory, tiles and journals, until it finishes.
Its tables must then equal the unbroken run's byte for byte, and `chomp verify` must pass.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from harness import add_binary_option, measure

REGIONS = [["17"], ["9x40"], ["4x500"], ["3x3000"], ["--max-squares", "230"]]


def tables(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in (folder / "tables").iterdir()}


def run_until_killed(command: list[str], folder: Path, moment: str, seconds: float, rng: random.Random) -> bool:
    """Says whether the kill came before the run's own end."""
    options = ["--threads", str(rng.choice([1, 2, 3, 8])), "--memory", rng.choice(["55M", "80M", "2G"])]
    options += rng.choice([[], [], ["--journal", "wal"], ["--journal", "rollback"]])
    tiles = rng.choice([{}, {"CHOMP_TILE_POSITIONS": str(1 << rng.randint(16, 24))}])
    child = subprocess.Popen(
        command + options, cwd=folder, env=os.environ | tiles, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    if moment == "first":
        time.sleep(rng.uniform(0, 0.04))
    elif moment == "middle":
        time.sleep(rng.uniform(0, seconds))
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
    parser.add_argument("--seed", type=int, default=1)
    add_binary_option(parser)
    options = parser.parse_args()
    rng, kills, censuses = random.Random(options.seed), Counter[str](), 0
    for number, region in enumerate(REGIONS, 1):
        command = [str(options.chomp), "enumerate", *region, "--db", "census.db", "--out", "tables"]
        with tempfile.TemporaryDirectory() as name:
            seconds, expected = measure(command, Path(name)).seconds, tables(Path(name))
        while kills.total() < options.kills * number / len(REGIONS):
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                while True:
                    moment = rng.choices(["first", "middle", "last"], [3, 8, 1])[0]
                    if not run_until_killed(command, folder, moment, seconds * 0.7, rng):
                        break
                    kills[moment] += 1
                if tables(folder) != expected:
                    sys.exit(f"the tables of {region} differ after kills (seed {options.seed})")
                measure([str(options.chomp), "verify", "--db", "census.db", "--samples", "200"], folder)
                censuses += 1
    print(f"{kills.total()} kills {dict(kills)} over {censuses} censuses: each ended in the tables of an unbroken run")


if __name__ == "__main__":
    main()
