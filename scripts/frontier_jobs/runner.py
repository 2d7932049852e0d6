"""Runs chomp for a job, within the memory and the time that the whole script was given."""

import lzma
import math
import time
from dataclasses import dataclass
from pathlib import Path

from harness import Measured, Stopped, measure

from .records import KNOWN, copy_of_known, replace_bytes

WORKING_FILES = ("strip.db", "search.db", "tables", "peak_bytes", "verify_seconds")
"""How the names in the folder of a job start."""


class NoRoom(Exception):
    """A job does not fit on the disk. Its argument is the job's limit."""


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

    def quick(self, folder: Path, *arguments: str) -> Measured:
        return measure([self.chomp, *arguments], folder)

    def long(self, folder: Path, *arguments: str) -> Measured:
        """For a command that can stop and resume. It shows its progress."""
        limits = ["--memory", self.memory] if self.memory else []
        if self.deadline is not None:
            seconds = math.floor(self.deadline - time.monotonic())
            if seconds < 1:
                raise Stopped
            limits += ["--time-limit", f"{seconds}s"]
        return measure([self.chomp, *arguments, *limits], folder, show_log=True)

    def check_room(self, folder: Path, limit: str, database: str) -> None:
        dry_run = self.quick(folder, "enumerate", *limit.split(), "--dry-run", "--db", database)
        if "would be refused: this needs" in dry_run.output:
            raise NoRoom(limit)

    def merge(self, source: Path, target: Path, *options: str) -> None:
        """It fails unless the source agrees with all that the target holds."""
        how = ["--summary-only", *options, "--journal", "rollback"]
        self.quick(source.parent, "merge", source.name, *how, "--db", str(target))

    def add_to_known(self, database: Path, *options: str) -> None:
        with copy_of_known() as known:
            self.merge(database, known, *options)
            self.quick(known.parent, "verify", "--db", known.name)
            replace_bytes(KNOWN, lzma.compress(known.read_bytes()))
