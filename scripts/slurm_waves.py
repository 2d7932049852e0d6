#!/usr/bin/env python3
"""Shares one strip between two nodes of a real Slurm on this machine, and compares its tables with those of one run.

Each node is one core. It needs what slurm_check.py needs.

  scripts/slurm_waves.py --kills 40     kills single tasks and whole jobs, and resumes on one node or two
  scripts/slurm_waves.py --gain 21      times one node against two, and against two unrelated runs at once
"""

import contextlib
import os
import random
import shutil
import signal
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import parser_for, select
from local_slurm import queue, require, run, slurm

KILLED_LIMIT = "18"
# The planner would not share so small a strip.
FORCED_WAVES = "--sbatch=--export=ALL,CHOMP_WAVE_ROWS=2"


def tables(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in (folder / "tables").glob("*.*") if file.name[0] != "."}


def places(folder: Path) -> list[str | Path]:
    return ["--db", folder / "census.db", "--out", folder / "tables"]


def submit(chomp: Path, limit: str, folder: Path, nodes: int, *options: str) -> None:
    means = ["--nodes", str(nodes), "--cpus", "1", "--memory", "6G", "--partition", "check"]
    run(chomp, "cluster", limit, "--results-only", "--dir", folder, *places(folder), *means, *options)
    run(folder / "submit.sh")


def alone(chomp: Path, limit: str, folder: Path, core: int) -> float:
    started = time.perf_counter()
    command = ["enumerate", limit, "--results-only", "--threads", "1", "--memory", "4500M"]
    run("taskset", "--cpu-list", str(core), chomp, *command, *places(folder))
    return time.perf_counter() - started


def kill_a_task(home: Path, rng: random.Random) -> bool:
    """Says whether one was running."""
    with contextlib.suppress(OSError, ValueError):
        task = int((home / f"task-{rng.randrange(2)}").read_text())
        if Path(f"/proc/{task}/cmdline").read_bytes().split(b"\0")[:2] == [bytes(home / "chomp"), b"task"]:
            os.kill(task, signal.SIGKILL)
            return True
    return False


def survive_kills(chomp: Path, home: Path, count: int, rng: random.Random) -> None:
    alone(chomp, KILLED_LIMIT, home / "alone", 0)
    kills, censuses = Counter[str](), 0
    while kills.total() < count:
        folder, check = home / f"plan-{censuses}", ["--check"] * (censuses % 2)
        while not (folder / "done").exists():
            submit(chomp, KILLED_LIMIT, folder, rng.choice([1, 2, 2]), FORCED_WAVES, *check)
            is_killed = False
            while jobs := queue():
                time.sleep(rng.uniform(0, 0.5))
                if jobs[0][1] == "R" and not is_killed and kills.total() < count and rng.random() < 0.08:
                    run("bash", "-c", 'scancel --signal KILL --full "$0" || true', jobs[0][0])
                    kills["jobs"], is_killed = kills["jobs"] + 1, True
                elif kills.total() < count:
                    kills["tasks"] += kill_a_task(home, rng)
            if not is_killed and not (folder / "done").exists():
                sys.exit(f"FAILED: a job has ended early:\n{(folder / 'logs/waves.log').read_text()[-2000:]}")
        require(tables(folder) == tables(home / "alone"), f"after {dict(kills)}, the tables are those of one run")
        require(not (folder / "work").exists(), "the work folder is gone")
        censuses += 1


def measure_gain(chomp: Path, home: Path, limit: str) -> None:
    def on_nodes(nodes: int) -> float:
        folder = home / f"plan-{nodes}"
        submit(chomp, limit, folder, nodes)
        while queue():
            time.sleep(1)
        require(tables(folder) == tables(home / "alone-0"), f"the tables of {nodes} are those of one run")
        return float(select(folder / "census.db", "SELECT sum(seconds) FROM runs")[0][0])

    with ThreadPoolExecutor(2) as pool:
        together = sum(pool.map(lambda core: alone(chomp, limit, home / f"alone-{core}", core), [0, 1])) / 2
    one, two = on_nodes(1), on_nodes(2)
    print(f"one node {one:.1f} s, two nodes {two:.1f} s, each of two unrelated runs at once {together:.1f} s")
    print(f"gain {one / two:.2f} against {2 * one / together:.2f}: {together / two / 2:.0%}")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--kills", type=int, default=0)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--gain", metavar="LIMIT")
    options = parser.parse_args()
    if not options.kills and not options.gain:
        parser.error("give --kills or --gain")
    with slurm([[0], [1]]) as home:
        chomp = Path(shutil.copy(options.chomp, home / "chomp"))  # The user may not be able to reach the original.
        if options.kills:
            survive_kills(chomp, home, options.kills, random.Random(options.seed))
        if options.gain:
            measure_gain(chomp, home, options.gain)


if __name__ == "__main__":
    main()
