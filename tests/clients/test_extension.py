import json
import sqlite3
import subprocess
import threading
from contextlib import closing
from pathlib import Path

import pytest
from support import CHOMP, ENDLESS_QUERIES, EXTENSION, QUERIES, chomp_sql, edit, host, run, wait_until

COUNT = "SELECT count(*) FROM p_positions(4, 40)"


def in_the_shell(db, query):
    return json.loads(
        run("/usr/bin/sqlite3", "-bail", "-json", "-cmd", f'.load "{EXTENSION}"', db, input=query) or "[]"
    )


def in_python(db, query):
    with closing(host(db)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(query)]


def one(connection, query):
    return connection.execute(query).fetchone()[0]


@pytest.mark.parametrize("census", ["format_1", "format_2"])
@pytest.mark.parametrize("file", QUERIES, ids=lambda file: file.stem)
def test_each_saved_query_gives_what_chomp_sql_gives(file, census, request):
    db, query = request.getfixturevalue(census), file.read_text()
    expected = chomp_sql(db, query)
    assert len(expected) >= 2
    assert in_the_shell(db, query) == expected
    assert in_python(db, query) == expected


def test_it_has_the_functions_and_tables_that_solve(format_2):
    query = """SELECT outcome('5,5,2,2') AS a, winning_moves_of('8x10') AS b, nim_value('4x4') AS c,
                      remoteness('4x4') AS d, transpose('3,1') AS e, (SELECT count(*) FROM moves_of('5,5,2')) AS f,
                      (SELECT count(*) FROM positions('5x6') WHERE outcome = 'P') AS g,
                      (SELECT count(*) FROM positions_of_size(12)) AS h,
                      (SELECT count(*) FROM p_positions('5^2,2^2')) AS i"""
    assert in_the_shell(format_2, query) == in_python(format_2, query) == chomp_sql(format_2, query)


def test_it_gives_the_verdict_on_every_first_move(small):
    run(CHOMP, "--db", small, "enumerate", "60,2^39", "--check")
    query = "SELECT verdict, proved_by, checked, count(*) AS n FROM first_moves_of('40x60') GROUP BY 1, 2, 3"
    expected = chomp_sql(small, query)
    assert {"verdict": "wins", "proved_by": "60,2^39", "checked": 1, "n": 1} in expected
    assert in_the_shell(small, query) == in_python(small, query) == expected


def test_it_proves_families_and_answers_long_rows(small):
    query = "SELECT *, outcome('999996,999990,6,3') AS long_rows FROM families('6,3')"
    expected = chomp_sql(small, query)
    assert [expected[-1][key] for key in ("lower_rows", "start", "period", "long_rows")] == ["6,3", 10, 8, "P"]
    assert in_the_shell(small, query) == in_python(small, query) == expected


@pytest.mark.parametrize(
    "table, condition",
    [
        ("p_positions(3, 6)", "row1 IN (5, 3) OR row2 = 1"),
        ("p_positions(3, 12)", "row2 IN (5, 1, 3)"),
        ("p_positions(3, 12)", "position IN ('10,9', '2,1') AND row1 IN (10, 2)"),
        ("positions('3x4')", "row1 = 4 OR height = 1"),
        ("positions_of_size(6)", "row1 = 4 OR row2 = 1"),
        ("moves_of('3,3')", "bite_row = 2 OR bite_col = 3"),
        ("first_moves_of('3x4')", "bite_row = 3 OR verdict = 'wins'"),
        ("generate_series(1, 9)", "value = 8 OR value < 3"),
    ],
)
def test_or_and_in_keep_the_order_of_the_rows(table, condition, small):
    expected = chomp_sql(small, f"SELECT * FROM {table} WHERE ({condition}) + 0")
    query = f"SELECT * FROM {table} WHERE {condition}"
    assert len(expected) >= 2
    assert in_python(small, query) == expected
    # The shell has a series of its own.
    assert table.startswith("generate_series") or in_the_shell(small, query) == expected


def test_it_replaces_nothing_that_the_host_has():
    db = sqlite3.connect(":memory:")
    db.create_function("sqrt", 1, lambda _: "mine")
    db.create_function("outcome", -1, lambda *_: "mine too")
    before = set(db.execute("PRAGMA function_list"))
    db.enable_load_extension(True)
    db.load_extension(EXTENSION)
    after = set(db.execute("PRAGMA function_list"))
    assert before < after and not {row[0] for row in before} & {row[0] for row in after - before}
    assert db.execute("SELECT sqrt(4), outcome(1), winning_moves_of('2x2')").fetchone() == (
        "mine",
        "mine too",
        "[[2,2]]",
    )
    # Only the shell's own series has a rowid.
    assert in_the_shell(":memory:", "SELECT rowid > 0 AS has FROM generate_series(1, 1)") == [{"has": 1}]


def test_a_query_may_load_it_and_load_it_again(small):
    db = sqlite3.connect(small)
    db.enable_load_extension(True)
    for _ in range(2):
        db.execute("SELECT load_extension(?)", [EXTENSION])
        assert one(db, COUNT) == one(db, "SELECT n_p_positions FROM boards WHERE height = 4 AND width = 40")


@pytest.mark.parametrize(
    "use",
    [
        "outcome(1)",
        "winning_moves_of(1)",
        "nim_value(1)",
        "remoteness(1)",
        "* FROM p_positions(2, 2)",
        "* FROM positions('2x2')",
    ],
)
def test_a_schema_that_is_not_trusted_cannot_read_or_solve(small, use):
    db = host(small)
    db.execute(f"CREATE VIEW v AS SELECT {use}")
    assert db.execute("SELECT * FROM v").fetchall()
    db = host(small)
    db.execute("PRAGMA trusted_schema = OFF")
    with pytest.raises(sqlite3.OperationalError, match="unsafe use"):
        db.execute("SELECT * FROM v")


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        ("UPDATE chunks SET data = zeroblob(length(data))", "is damaged: the chunk"),
        ("UPDATE chunks SET data = 'text', checksum = -1", "is damaged: the chunk"),
        ("DELETE FROM chunks", "is missing"),
        ("UPDATE strips SET width = 1e12", "is damaged"),
        ("DROP TABLE chunks", "the table chunks is gone"),
        ("PRAGMA application_id = 7", "is not a chomp census"),
        ("PRAGMA user_version = 99", "has format 99"),
        ("DROP TABLE strips; CREATE VIEW strips AS SELECT 4 AS strip, outcome(1) AS width", "chomp's own functions"),
    ],
)
def test_a_bad_file_is_an_error_that_the_host_survives(small, harm, message):
    edit(small, harm)
    db = host(small)
    for query in [COUNT, "SELECT outcome('30,20,10,5')"] * 2:
        with pytest.raises(sqlite3.OperationalError, match=message):
            db.execute(query)
    assert one(db, "SELECT count(*) FROM boards") > 0


def test_what_is_unsolved_or_not_a_database_is_an_error(small):
    for query in ["SELECT * FROM p_positions(4, 4100)", "SELECT outcome('25^19,3')"]:
        with pytest.raises(sqlite3.OperationalError, match="is not solved; a census of"):
            host(small).execute(query)
    Path("text.db").write_text("not a database " * 100)
    with pytest.raises(sqlite3.DatabaseError, match="not a chomp census|not a database"):
        host("text.db").execute("SELECT outcome('5,5,2,2')")


def test_it_solves_beside_scratch_tables_and_finds_a_census_that_comes_later():
    scratch, early = host(":memory:"), host("later.db")
    scratch.executescript("CREATE TABLE mine (p); INSERT INTO mine VALUES ('5,5,2,2')")
    assert one(scratch, "SELECT outcome(p) FROM mine") == "P"
    assert one(early, "SELECT outcome('6,6,3,3')") == one(scratch, "SELECT outcome('6,6,3,3')")
    run(CHOMP, "--db", "later.db", "enumerate", "4x5")
    assert one(early, "SELECT count(*) FROM p_positions(4, 5)") == 16
    assert one(early, "SELECT outcome('9,9,3,3')") in "PN"
    run(CHOMP, "--db", "later.db", "enumerate", "4x9")
    assert one(early, "SELECT count(*) FROM p_positions(4, 6)") == 20


def test_it_sees_the_snapshot_of_its_host_during_a_run(small):
    db = host(small)
    widest = "SELECT width, n_p_positions FROM boards WHERE height = 4 ORDER BY width DESC LIMIT 1"
    db.execute("BEGIN")
    width, count = db.execute(widest).fetchone()
    with subprocess.Popen([CHOMP, "--db", small, "enumerate", "4x3000"], stderr=subprocess.DEVNULL) as writer:
        try:
            wait_until(lambda: one(host(small), widest) > 700)
            assert (width, one(db, COUNT)) == (40, count)
            with pytest.raises(sqlite3.OperationalError, match="not solved"):
                db.execute("SELECT * FROM p_positions(4, 700)")
            db.execute("COMMIT")
            count = one(db, "SELECT n_p_positions FROM boards WHERE height = 4 AND width = 700")
            assert one(db, "SELECT count(*) FROM p_positions(4, 700)") == count
            assert writer.poll() is None
        finally:
            writer.terminate()


def test_closing_leaves_no_statement_and_no_log_behind(small):
    assert len(in_the_shell(small, COUNT)) == 1
    closed = subprocess.run(
        ["/usr/bin/sqlite3", small, f".load {EXTENSION}", "SELECT outcome('9,7,3')"], capture_output=True
    )
    assert (closed.returncode, closed.stderr) == (0, b"")
    assert not Path(f"{small}-wal").exists()


@pytest.mark.parametrize("query", [*ENDLESS_QUERIES, "SELECT outcome('39^9,3')", "SELECT nim_value('14x14')"])
def test_an_interrupt_stops_a_long_query(small, query):
    db, ended = host(small), threading.Event()

    def interrupt():
        while not ended.wait(0.1):
            db.interrupt()

    interrupter = threading.Thread(target=interrupt)
    interrupter.start()
    try:
        with pytest.raises(sqlite3.OperationalError, match="^interrupted$") as error:
            db.execute(query).fetchall()
    finally:
        ended.set()
        interrupter.join()
    assert error.value.sqlite_errorname == "SQLITE_INTERRUPT"
    assert one(db, "SELECT outcome('5,5,2,2')") == "P"
