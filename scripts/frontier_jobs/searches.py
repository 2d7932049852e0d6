"""Searches from all that is known. A search that is over finds nothing to do, so it needs no record of its own."""

import shutil

from harness import Stopped

from .records import unpack_known
from .runner import Runner

DATABASE = "search.db"


def search(runner: Runner, arguments: str) -> bool:
    """Runs `chomp search ARGUMENTS`, and says if it solved any hook. What it solved is kept even if it is stopped."""
    folder = runner.folder("search")
    if (folder / DATABASE).exists():
        runner.add_to_known(folder / DATABASE)
        shutil.rmtree(folder)
        folder.mkdir()
    unpack_known(folder / DATABASE)
    try:
        ran = runner.long(folder, "search", *arguments.split(), "--db", DATABASE, "--out", "tables")
    except Stopped:
        runner.add_to_known(folder / DATABASE)
        raise
    is_new = bool(ran.report["hooks"])
    if is_new:
        runner.add_to_known(folder / DATABASE)
    shutil.rmtree(folder)
    return is_new
