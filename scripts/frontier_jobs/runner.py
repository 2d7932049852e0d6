"""Runs chomp for a job, within the memory and the time that the whole script was given."""

import lzma
import math
import time
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from harness import Measured, Stopped, measure, select

from .records import KNOWN, Need, copy_of_known, replace_bytes

STRIP = "strip.db"
PLACES = ("--db", STRIP, "--out", "tables")
WORKING_FILES = (STRIP, "search.db", "tables", "peak_bytes", "verify_seconds")
"""How the names in the folder of a job start."""


class NoRoom(Exception):
    """A job does not fit on the disk."""

    def __init__(self, limit: str, forecast: Any) -> None:
        super().__init__(limit)
        self.need = Need(limit, *(forecast[field.name] for field in fields(Need)[1:]))


def time_and_machine(database: Path) -> tuple[float, str, str]:
    """The seconds of all its runs, and the CPU and kernel of the longest."""
    query = "SELECT (SELECT sum(seconds) FROM runs), cpu, kernel FROM runs ORDER BY seconds DESC"
    seconds, cpu, kernel = select(database, query)[0]
    return round(seconds, 1), cpu, kernel


def positions_done(database: Path) -> int:
    return sum(count for (count,) in select(database, "SELECT positions_done FROM runs"))


@dataclass(frozen=True)
class Runner:
    chomp: str
    work: Path
    memory: str | None
    deadline: float | None

    def folder(self, job: str) -> Path:
        """It is deleted when the job is over, so it may hold nothing else."""
        folder = self.work / job.replace(" ", "_")
        folder.mkdir(parents=True, exist_ok=True)
        for path in sorted(folder.iterdir()):
            if not path.name.lstrip(".").startswith(WORKING_FILES):
                raise SystemExit(f"{path} is not this script's, so it is kept; move it, or choose another --work")
        return folder

    def memory_option(self) -> list[str]:
        return ["--memory", self.memory] if self.memory else []

    def quick(self, folder: Path, *arguments: str) -> Measured:
        return measure([self.chomp, *arguments, "--format", "json"], folder)

    def long(self, folder: Path, *arguments: str) -> Measured:
        """For a command that can stop and resume. It shows its progress."""
        limits = self.memory_option()
        if self.deadline is not None:
            seconds = math.floor(self.deadline - time.monotonic())
            if seconds < 1:
                raise Stopped
            limits += ["--time-limit", f"{seconds}s"]
        return measure([self.chomp, *arguments, *limits, "--format", "json"], folder, show_log=True)

    def forecast(self, folder: Path, limit: str) -> Any:
        return self.quick(folder, "enumerate", *limit.split(), *PLACES, *self.memory_option(), "--dry-run").report

    def enumerate(self, folder: Path, limit: str) -> Measured:
        forecast = self.forecast(folder, limit)
        if forecast["refusal"] and forecast["refusal"]["cause"] == "disk":
            raise NoRoom(limit, forecast)
        return self.long(folder, "enumerate", *limit.split(), *PLACES)

    def merge(self, source: Path, target: Path, *options: str) -> None:
        """It fails unless the source agrees with all that the target holds."""
        how = ["--summary-only", *options, "--journal", "rollback"]
        self.quick(source.parent, "merge", source.name, *how, "--db", str(target))

    def add_to_known(self, database: Path, *options: str) -> None:
        with copy_of_known() as known:
            self.merge(database, known, *options)
            self.quick(known.parent, "verify", "--db", known.name)
            replace_bytes(KNOWN, lzma.compress(known.read_bytes()))
