import re
import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest
from support import CHOMP, QUERIES, REPOSITORY, run


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CHOMP_DB", raising=False)


@pytest.fixture(scope="session")
def format_2(tmp_path_factory):
    """A census with all that the saved queries need. No test changes it."""
    folder = tmp_path_factory.mktemp("census")
    queries = "\n".join(query.read_text() for query in QUERIES)
    for needs in sorted(set(re.findall(r"-- Needs: chomp (.*)", queries))):
        run(CHOMP, "--db", "chomp.db", *shlex.split(needs), cwd=folder)
    return folder / "chomp.db"


@pytest.fixture(scope="session")
def format_1(format_2):
    """The same boards, in the tables of a file that the first release wrote."""
    path = shutil.copy(REPOSITORY / "tests/fixtures/format-1.db", format_2.with_name("format-1.db"))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("ATTACH ? AS new", [str(format_2)])
        for (table,) in db.execute("SELECT name FROM main.sqlite_schema WHERE type = 'table'").fetchall():
            columns = ", ".join(column[1] for column in db.execute(f"PRAGMA main.table_info({table})"))
            db.execute(f"DELETE FROM main.{table}")
            db.execute(f"INSERT INTO main.{table} SELECT {columns} FROM new.{table}")
        assert db.execute("PRAGMA main.user_version").fetchone() == (1,)
    return path


@pytest.fixture
def small():
    """A census of 4x40, for this test alone."""
    run(CHOMP, "--db", "small.db", "enumerate", "4x40")
    return "small.db"
