"""What the scripts that run chomp have in common."""

import argparse
import json
import os
import shlex
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parent.parent
EXIT_STOPPED = 3


class Stopped(SystemExit):
    """A command met a signal or a limit, and the same command resumes it."""


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_bytes: int
    output: str
    log: str
    """Its standard error, unless that was shown. A slow command says there that it is still working."""

    @property
    def report(self) -> Any:
        """What a command with `--format json` has printed."""
        return json.loads(self.output)


def add_binary_option(parser: argparse.ArgumentParser) -> None:
    def existing(name: str) -> Path:
        if not Path(name).is_file():
            raise argparse.ArgumentTypeError(f"{name} is missing; run `cargo build --release`")
        return Path(name).resolve()

    default = str(REPOSITORY / "target/release/chomp")
    parser.add_argument("--chomp", type=existing, default=default, help="the binary [default: the release build]")


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_binary_option(parser)
    return parser


def select(database: Path, query: str) -> list[Any]:
    with closing(sqlite3.connect(database)) as db:
        return db.execute(query).fetchall()


def measure(command: list[str], folder: Path, *, show_log: bool = False, keep_results: bool = True) -> Measured:
    """Runs a command to its end, and exits if it fails."""
    environment = {name: value for name, value in os.environ.items() if name != "CHOMP_DB"}
    with tempfile.TemporaryFile("w+", errors="replace") as out, tempfile.TemporaryFile("w+", errors="replace") as log:
        stdout, stderr = out if keep_results else subprocess.DEVNULL, None if show_log else log
        started = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, env=environment, stdout=stdout, stderr=stderr)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        log.seek(0)
        output, logged = out.read(), log.read()
    if child.returncode != 0:
        ending = Stopped if child.returncode == EXIT_STOPPED else SystemExit
        raise ending(f"`{shlex.join(command)}` exited with {child.returncode}:\n{(output + logged)[-2000:]}")
    return Measured(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), output, logged)


def side_by_side(
    commands: list[list[str]],
    rounds: int,
    check: Callable[..., None] | None = None,
    *,
    alternate: bool = True,
    within: str | None = None,
) -> list[list[Measured]]:
    """The runs of each command. A round has a fresh folder, which `check` is given, with the run of each command."""
    sides: list[tuple[list[str], list[Measured]]] = [(command, []) for command in commands]
    for number in range(rounds):
        with tempfile.TemporaryDirectory(dir=within) as folder:
            for command, runs in reversed(sides) if alternate and number % 2 else sides:
                runs.append(measure(command, Path(folder)))
            if check:
                check(Path(folder), *(runs[-1] for _, runs in sides))
    return [runs for _, runs in sides]


def median_seconds(runs: Sequence[Measured]) -> float:
    return statistics.median(run.seconds for run in runs)


def time_and_memory(runs: Sequence[Measured]) -> list[str]:
    return [f"{median_seconds(runs):.2f} s", f"{max(run.peak_bytes for run in runs) / 1e6:.0f} MB"]


def ratios(runs: Sequence[Measured], others: Sequence[Measured]) -> list[float]:
    return [run.seconds / other.seconds for run, other in zip(runs, others, strict=True)]


def spread(values: list[float]) -> str:
    """The median, with the range in brackets."""
    return f"{statistics.median(values):.2f} ({min(values):.2f}-{max(values):.2f})"


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    """In Markdown, each row as soon as it is ready."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
