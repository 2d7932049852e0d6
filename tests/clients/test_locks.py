"""The package and `import sqlite3` are two copies of SQLite in one process."""

import multiprocessing
import os
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import chomp_census
import pytest
from chomp_census import Tablebase
from support import CHOMP, chomp_sql, run

DB = "shared.db"
# This takes the whole file, under either journal.
TAKE_ALL = "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT"
HOLD = "BEGIN; SELECT count(*) FROM boards"


@pytest.fixture(params=["wal", "rollback"], autouse=True)
def journal(request, in_an_empty_folder):
    run(CHOMP, "--db", DB, "enumerate", "4x40", "--journal", request.param)


def is_locked():
    """As another process finds it."""
    taken = subprocess.run(["/usr/bin/sqlite3", DB, TAKE_ALL], capture_output=True, text=True)
    assert taken.returncode == 0 or "locked" in taken.stderr
    return taken.returncode != 0


def use_the_package():
    with Tablebase(DB) as base:
        widest = base.sql("SELECT max(width) AS width FROM boards WHERE height = 4")["width"][0]
        count = base.sql("SELECT n_p_positions FROM boards WHERE height = 4 AND width = 40")["n_p_positions"][0]
        assert len(base.p_positions("4x40")) == count
        assert base.outcome([widest] * 3 + [widest - 1]) in "PN"
        return widest


def use_sqlite3():
    with closing(sqlite3.connect(DB, timeout=60)) as db:
        return db.execute("SELECT max(width) FROM boards WHERE height = 4").fetchone()[0]


def descriptors():
    links = [os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()]
    return [link for link in links if link.startswith(os.getcwd())]


def test_the_package_leaves_the_lock_of_sqlite3():
    with closing(sqlite3.connect(DB, isolation_level=None)) as db:
        db.executescript(HOLD)
        use_the_package()
        assert is_locked()
    assert not is_locked()


def test_sqlite3_leaves_the_lock_of_the_package():
    with Tablebase(DB) as base:
        base.sql(HOLD)
        use_sqlite3()
        Path(DB).read_bytes()
        assert is_locked()
        with closing(sqlite3.connect(DB, timeout=0)) as db, pytest.raises(sqlite3.OperationalError, match="locked"):
            db.executescript(TAKE_ALL)
    assert not is_locked()


def test_a_run_in_this_process_leaves_the_lock_of_sqlite3():
    with closing(sqlite3.connect(DB, isolation_level=None)) as db:
        assert db.execute("SELECT count(*) FROM runs").fetchone() == (1,)
        chomp_census.enumerate("4x60", db=DB, progress=False)
        assert db.execute("SELECT count(*) FROM runs").fetchone() == (2,)
        db.executescript(HOLD)
        assert is_locked()


def test_a_forked_child_leaves_the_lock_of_its_parent():
    with Tablebase(DB) as base:
        base.sql(HOLD)
        if (child := os.fork()) == 0:
            base.close()
            os._exit(0)
        os.waitpid(child, 0)
        assert is_locked()


def test_no_descriptor_is_kept_longer_than_a_lock_needs():
    with closing(sqlite3.connect(DB, isolation_level=None)) as db:
        db.executescript(HOLD)
        use_the_package()
        kept = descriptors()
        for _ in range(20):
            use_the_package()
        assert sorted(descriptors()) == sorted(kept)
    use_the_package()
    assert descriptors() == []


def test_both_read_while_another_process_writes():
    writer = subprocess.Popen([CHOMP, "--db", DB, "enumerate", "4x800"], stdout=subprocess.DEVNULL)

    def widths_seen(use):
        seen = [use()]
        while writer.poll() is None:
            seen.append(use())
        return [*seen, use()]

    with writer, ThreadPoolExecutor(2) as threads:
        for seen in threads.map(widths_seen, [use_the_package, use_sqlite3]):
            assert seen == sorted(seen) and seen[0] < seen[-1] == 800
    assert writer.returncode == 0 and not is_locked()
    assert chomp_sql(DB, "PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    run(CHOMP, "--db", DB, "verify")


def test_a_reader_keeps_its_snapshot_and_its_lock_through_a_run_elsewhere():
    """Under a rollback journal the run waits for the reader, and so ends at its time limit."""
    with closing(sqlite3.connect(DB, isolation_level=None)) as db:
        db.executescript(HOLD)
        command = [CHOMP, "--db", DB, "enumerate", "4x300", "--time-limit", "1s"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as writer:
            while writer.poll() is None:
                use_the_package()
        assert is_locked()
        assert db.execute("SELECT max(width) FROM boards").fetchone() == (40,)
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    run(CHOMP, "--db", DB, "verify")


def in_a_child(work):
    """Forks now. The function that is returned lets the child do the work, and gives its result."""
    ours, theirs = multiprocessing.Pipe()

    def serve():
        theirs.recv()
        theirs.send(work())

    child = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
    child.start()

    def finish():
        ours.send(None)
        assert ours.poll(60), "the child has failed, or hangs"
        child.join()
        return ours.recv()

    return finish


def test_a_child_that_is_forked_during_a_run_holds_no_lock_of_it():
    children, held = [], []

    def fork(_share):
        if not children:
            children.append(in_a_child(lambda: [link for link in descriptors() if link.endswith(".lock")]))
            held.append(subprocess.run([CHOMP, "--db", DB, "enumerate", "11"], capture_output=True, text=True).stderr)

    chomp_census.enumerate("9x500", db=DB, time_limit=1, progress=fork)
    assert "another chomp is writing" in held[0]
    run(CHOMP, "--db", DB, "enumerate", "4x60")
    assert children[0]() == []


@pytest.mark.parametrize("is_own", [True, False])
def test_a_forked_worker_reads_what_was_written_after_its_parent_closed(is_own):
    def widest():
        with Tablebase(DB) if is_own else base as mine:
            found = mine.sql(HOLD).popitem()[1][0], mine.sql("SELECT max(width) FROM boards").popitem()[1][0]
            return *found, is_locked()

    with Tablebase(DB) as base:
        base.sql("SELECT * FROM boards")
        finish = in_a_child(widest)
    # This keeps the new run's work in a log, which is not the one that the child inherited.
    with closing(sqlite3.connect(DB)) as db:
        db.execute("SELECT * FROM boards").fetchall()
        run(CHOMP, "--db", DB, "enumerate", "4x60")
        db.executescript("CREATE TABLE mine (x)")
        assert finish() == (234, 60, True)


def test_a_forked_worker_holds_its_own_lock():
    def hold():
        base.close()
        with Tablebase(DB) as mine:
            mine.sql(HOLD)
            return is_locked()

    with Tablebase(DB) as base:
        base.sql(HOLD)
        finish = in_a_child(hold)
    assert not is_locked() and finish()


def test_workers_are_forked_while_a_thread_is_asking():
    with Tablebase(DB) as base, ThreadPoolExecutor(1) as thread:
        query = "SELECT count(DISTINCT 'row ' || (value % 999)) AS n FROM generate_series(1, 3000000)"
        asking = thread.submit(base.sql, query)
        for _ in range(20):
            assert in_a_child(lambda: base.outcome("5,5,2,2"))() == "P"
        assert asking.result()["n"][0] == 999
