"""What the scripts that run chomp have in common."""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
EXIT_STOPPED = 3


class Stopped(SystemExit):
    """A command met a signal or a limit, and the same command resumes it."""


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_bytes: int
    output: str


def add_binary_option(parser: argparse.ArgumentParser) -> None:
    def existing(name: str) -> Path:
        if not Path(name).is_file():
            raise argparse.ArgumentTypeError(f"{name} is missing; run `cargo build --release`")
        return Path(name).resolve()

    default = str(REPOSITORY / "target/release/chomp")
    parser.add_argument("--chomp", type=existing, default=default, help="the binary [default: the release build]")


def measure(command: list[str], folder: Path, *, show_log: bool = False, keep_results: bool = True) -> Measured:
    """Runs a command to its end, and exits if it fails. The output is its results, then any log that is not shown."""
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
        output = out.read() + log.read()
    if child.returncode != 0:
        ending = Stopped if child.returncode == EXIT_STOPPED else SystemExit
        raise ending(f"`{shlex.join(command)}` exited with {child.returncode}:\n{output[-2000:]}")
    return Measured(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), output)


def spread(ratios: list[float], digits: int = 2) -> str:
    """The median, with the range in brackets."""
    return f"{statistics.median(ratios):.{digits}f} ({min(ratios):.{digits}f}-{max(ratios):.{digits}f})"
