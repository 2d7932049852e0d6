"""What the tests of the clients share. scripts/check_clients.sh builds what they test, and runs them."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
CHOMP = Path(os.environ.get("CARGO_TARGET_DIR", REPOSITORY / "target")) / "debug/chomp"
EXTENSION = os.environ["CHOMP_EXTENSION"]
QUERIES = sorted((REPOSITORY / "data/queries").glob("*.sql"))
# Each would run for hours.
ENDLESS_QUERIES = [
    "SELECT count(*) FROM generate_series(1, 1e15)",
    "SELECT count(*) FROM p_positions(4, 40) AS a, p_positions(4, 40) AS b, p_positions(4, 40) AS c",
]


def run(*command, **options):
    """Expects success, and returns the standard output."""
    ran = subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=900, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def python(code, *arguments, **options):
    return run(sys.executable, "-c", code, *arguments, **options)


def chomp_sql(db, query):
    return [json.loads(line) for line in run(CHOMP, "--db", db, "sql", "--format", "json", input=query).splitlines()]


def host(db, **options):
    """A connection of Python's own SQLite, with the extension."""
    connection = sqlite3.connect(db, isolation_level=None, **options)
    connection.enable_load_extension(True)
    connection.load_extension(EXTENSION)
    return connection


def edit(db, script):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript(script)


def code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (REPOSITORY / page).read_text(), re.DOTALL | re.MULTILINE)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
