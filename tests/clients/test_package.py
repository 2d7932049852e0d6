import csv
import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import chomp_census
import numpy as np
import pandas as pd
import pytest
from chomp_census import DamagedError, DatabaseError, FileError, InputError, NotSolvedError, Position, Tablebase
from support import CHOMP, ENDLESS_QUERIES, QUERIES, REPOSITORY, chomp_sql, edit, python, run, wait_until

COMMAND = Path(sys.executable).with_name("chomp")


@contextmanager
def ctrl_c_when(condition):
    """A Python thread presses it, so work that kept the GIL would never be stopped."""

    def press():
        wait_until(condition)
        os.kill(os.getpid(), signal.SIGINT)

    # A shell has its background jobs ignore the signal, and Python then installs no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    presser = threading.Timer(0.1, press)
    with pytest.raises(KeyboardInterrupt):
        presser.start()
        yield
    presser.join()


def test_a_position_comes_in_any_form():
    base = Tablebase()
    for form in ["5,5,2,2", "5^2,2^2", [5, 5, 2, 2], (5, 5, 2, 2, 0), np.array([5, 5, 2, 2, 0]), Position("5,5,2,2")]:
        assert (base.outcome(form), base.winning_moves(form)) == ("P", [])
    for form in [5, None, b"5,5", {5, 2}, {5: 2}, [5.0, 2], ["5"], np.ones((2, 2), int)]:
        with pytest.raises(TypeError, match="a position is text"):
            base.outcome(form)
    for form in ["2,5", "", "\ud800", [], [2, 5], [5, -1], [2**70], iter(lambda: 1, 0), [1] * 10**6 + [0, 1]]:
        with pytest.raises(InputError):
            base.outcome(form)


def test_a_position_is_a_value_that_draws_itself():
    left = Position("4x5").after(3, 3)
    assert (left.rows, left.height, left.width, left.squares) == ((5, 5, 2, 2), 4, 5, 14)
    assert {left, eval(repr(left)), Position(str(left)), pickle.loads(pickle.dumps(left))} == {left}
    assert left.transpose() == Position([4, 4, 2, 2, 2])
    for bite in [(1, 1), (3, 3), (0, 1), (-1, 2)]:
        with pytest.raises(InputError, match="leaves no position"):
            left.after(*bite)
    assert left._repr_svg_() == run(CHOMP, "draw", "5,5,2,2", "--format", "svg", "--no-caption")
    assert ElementTree.fromstring(left._repr_svg_()).tag.endswith("svg")
    assert Position("300x300")._repr_svg_() is None


@pytest.mark.parametrize("limit", ["4x40", "40x4", "9", "1x1", "12^3,3^5"])
def test_p_positions_are_those_of_export_whether_stored_or_solved_on_the_spot(format_2, limit):
    exported = [
        [int(length) for length in row]
        for row in list(csv.reader(run(CHOMP, "--db", format_2, "export", limit).split()))[1:]
    ]
    stored = Tablebase(format_2).p_positions(limit)
    assert stored.dtype == np.int64 and stored.tolist() == exported
    assert sorted(Tablebase().p_positions(limit).tolist()) == sorted(exported)


def test_sql_gives_what_the_command_gives(format_1):
    base = Tablebase(format_1)
    for file in QUERIES:
        assert pd.DataFrame(base.sql(file.read_text())).to_dict("records") == chomp_sql(format_1, file.read_text())


def test_sql_gives_the_verdict_on_every_first_move(small):
    moves = Tablebase(small).sql("SELECT * FROM first_moves_of(?) WHERE bite_row = 2 AND bite_col < 4", ["50x60"])
    assert list(moves["verdict"]) == ["loses", "loses", "open"] and list(moves["checked"]) == [1, 1, 0]


def test_families_and_long_rows_need_no_database():
    base = Tablebase()
    periodic = base.sql("SELECT lower_rows, period FROM families(?) WHERE period > 1", ["130"])
    assert (list(periodic["lower_rows"]), list(periodic["period"])) == (["120"], [2])
    assert base.winning_moves("1000000,999990,6,3") == [(1, 999997)]


def test_sql_keeps_every_value_as_it_is():
    base, values = Tablebase(), [None, 2**63 - 1, 0.5, "it's; --", b"\x00\xff", np.int16(3), True]
    for value in values:
        assert base.sql("SELECT :v AS v", {"v": value})["v"].tolist() == [value]
    rows = ", ".join(["(?)"] * len(values))
    assert base.sql(f"VALUES {rows}", values)["column1"].tolist() == values
    table = base.sql("SELECT 1 AS i, 1.5 AS r, 2 AS m, 0.5 AS n UNION ALL SELECT 2, 2.5, NULL, 9007199254740993")
    assert [column.dtype for column in table.values()] == [np.int64, np.float64, object, object]
    assert (table["m"].tolist(), table["n"].tolist()) == ([2, None], [0.5, 9007199254740993])
    assert base.sql("SELECT outcome(?) AS o", [Position("2,1")])["o"].tolist() == ["P"]
    assert base.sql("CREATE TEMP TABLE t (a, b)") == {}
    assert list(pd.DataFrame(base.sql("SELECT * FROM t")).columns) == ["a", "b"]


def test_a_mistake_in_sql_says_what_to_do(small):
    base = Tablebase(small)
    for arguments, message in [
        (["SELECT 1 AS a, 2 AS a"], "rename one with AS"),
        (["SELECT 1; SELECT 2"], "run the two apart"),
        (["DELETE FROM boards"], "sql is read-only"),
        (["SELECT hieght FROM boards"], "no such column"),
        (["SELECT :h"], "{'h': 6}"),
        (["SELECT outcome(?)", [5, 5, 2, 2]], "one value for each"),
        (["SELECT ?", [2**63]], "too large"),
    ]:
        with pytest.raises(InputError, match=message):
            base.sql(*arguments)
    for parameters in ["5", 5, {5}, [[5]]]:
        with pytest.raises(TypeError, match="parameter"):
            base.sql("SELECT ?", parameters)


def test_each_failure_has_its_own_exception(small):
    Path("text.db").write_text("not a database " * 100)
    edit(small, "UPDATE chunks SET checksum = checksum + 1")
    base = Tablebase(small)
    for fail, kind, message in [
        (lambda: base.outcome("25^19,3"), NotSolvedError, r'run chomp_census.enumerate\("20x25", db=".*small.db"\)'),
        (lambda: base.p_positions("20x25"), NotSolvedError, "20x25 is not solved"),
        (lambda: base.sql("SELECT * FROM p_positions(4, 900)"), NotSolvedError, "4x900 is not solved"),
        (lambda: base.outcome("30,20,10,5"), DamagedError, "--repair --db .*small.db"),
        (lambda: base.p_positions("4x40"), DamagedError, "--repair"),
        (lambda: Tablebase("missing.db"), DatabaseError, "there is no census"),
        (lambda: Tablebase("text.db"), DatabaseError, "is not a chomp census"),
        (lambda: Tablebase().sql("SELECT * FROM boards"), DatabaseError, r"Tablebase\(db\)"),
        (lambda: chomp_census.enumerate(4, db="text.db/inside.db"), FileError, "text.db"),
        (lambda: chomp_census.enumerate(), InputError, "needs a limit"),
        (lambda: chomp_census.enumerate(40), InputError, "too many positions"),
        (lambda: chomp_census.enumerate(4, threads=-1), InputError, "threads cannot be -1"),
        (lambda: chomp_census.enumerate(4, memory="lots"), InputError, "such as 512M"),
        (lambda: chomp_census.enumerate(4, time_limit=0), InputError, "above zero"),
        (lambda: chomp_census.enumerate(4, journal="none"), InputError, "wal or rollback"),
    ]:
        with pytest.raises(chomp_census.ChompError, match=message) as error:
            fail()
        assert type(pickle.loads(pickle.dumps(error.value))) is kind
    with pytest.raises(TypeError, match="a limit is text"):
        chomp_census.enumerate((10, 4))
    assert not Path("missing.db").exists() and not Path("data").exists()


def test_enumerate_can_keep_only_checked_results():
    chomp_census.enumerate("4x9", db="a.db", results_only=True, check=True, work=Path("work"), progress=False)
    counts = "SELECT (SELECT count(*) FROM checks) AS checked, (SELECT count(*) FROM chunks) AS stored"
    assert pd.DataFrame(Tablebase("a.db").sql(counts)).to_numpy().tolist() == [[30, 0]]
    assert not Path("work").exists()


def test_an_array_that_cannot_fit_is_refused():
    chomp_census.enumerate("4x400", db="a.db", progress=False)
    code = """if True:
        import chomp_census, numpy, resource
        base = chomp_census.Tablebase("a.db")
        resource.setrlimit(resource.RLIMIT_DATA, (1_000_000_000, 1_000_000_000))
        for ask, what in [(base.p_positions, "400x4"), (base.sql, "SELECT zeroblob(1e5) FROM generate_series(1)")]:
            try:
                ask(what)
            except chomp_census.InputError as error:
                print(error)"""
    assert python(code, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"}).count("of memory, and") == 2


def test_what_the_process_holds_is_not_free():
    code = """if True:
        import chomp_census, numpy, resource
        base = chomp_census.Tablebase()
        assert len(base.p_positions("150x4")) * 150 * 8 > 100_000_000
        held = numpy.empty(2_000_000_000, "int8")
        used = next(int(line.split()[1]) * 1024 for line in open("/proc/self/status") if line.startswith("VmData"))
        resource.setrlimit(resource.RLIMIT_DATA, (used + 50_000_000,) * 2)
        try:
            base.p_positions("150x4")
        except chomp_census.InputError as error:
            print(error)"""
    assert "of memory, and" in python(code)


def test_a_tablebase_without_locks_answers_again_after_a_run(small):
    os.link(small, "link.db")
    base = Tablebase(small)
    os.remove("link.db")
    run(CHOMP, "--db", small, "enumerate", "4x60")
    with pytest.raises(DatabaseError, match="try again"):
        base.sql("SELECT max(width) AS n FROM boards")
    assert base.sql("SELECT max(width) AS n FROM boards")["n"][0] == 60


def test_enumerate_takes_the_options_of_the_command(capsys):
    ending = chomp_census.enumerate(
        5, "9^2,3^4", max_squares=20, threads=1, memory="200M", max_disk=10**9, time_limit=600.5, journal="rollback"
    )
    assert ending == "done" and "100%" in capsys.readouterr().err
    run(CHOMP, "--db", "other.db", "enumerate", "5", "9^2,3^4", "--max-squares", "20")
    for query in ["SELECT * FROM winning_moves", "SELECT shape, n_p_positions FROM shapes"]:
        assert chomp_sql("data/chomp.db", query) == chomp_sql("other.db", query) != []
    assert chomp_sql("data/chomp.db", "PRAGMA journal_mode") == [{"journal_mode": "delete"}]
    assert chomp_census.enumerate(5, nim_values=True, progress=False) == "done"
    assert Tablebase("data/chomp.db").sql("SELECT nim_value FROM nim_values WHERE height = 2 AND width = 2")[
        "nim_value"
    ] == [2]
    assert chomp_census.enumerate(22, time_limit="0.2s", progress=False) == "time limit"
    assert capsys.readouterr().err == ""


def test_ctrl_c_keeps_the_work_of_a_run():
    shares = [0.0]
    with ctrl_c_when(lambda: shares[-1] > 0):
        chomp_census.enumerate("4x3000", db="a.db", progress=shares.append)
    assert shares == sorted(shares) and shares[-1] < 1
    (stopped,) = chomp_sql("a.db", "SELECT ending, (SELECT max(width) FROM boards) AS width FROM runs")
    assert stopped["ending"] == "signal" and stopped["width"] > 4
    run(CHOMP, "--db", "a.db", "verify")
    with pytest.raises(ZeroDivisionError):
        chomp_census.enumerate("4x3000", db="a.db", progress=lambda _: 1 / 0)


@pytest.mark.parametrize(
    ("method", "argument"),
    [
        *(("sql", query) for query in ENDLESS_QUERIES),
        ("p_positions", "10x39"),
        ("outcome", "39^9,3"),
        ("nim_value", "14x14"),
    ],
)
def test_ctrl_c_stops_a_question(small, method, argument):
    base, answers = Tablebase(small), []
    with ctrl_c_when(lambda: True):
        # With no Python code between the two, only the question itself can raise before the answer is kept.
        answers.extend(map(getattr(base, method), [argument]))
    assert answers == [] and base.outcome("5,5,2,2") == "P"


def test_threads_and_processes_share_a_tablebase(small):
    with Tablebase(small) as base:
        positions = base.p_positions("4x12").tolist() + [[9, 9, 9, 9]]
        expected = ["P"] * (len(positions) - 1) + ["N"]
        with ThreadPoolExecutor(4) as threads, multiprocessing.Pool(2) as processes:
            assert list(threads.map(base.outcome, positions)) == processes.map(base.outcome, positions) == expected
    with pytest.raises(InputError, match="closed"):
        base.outcome("2,1")


def test_an_open_tablebase_follows_a_run_that_migrates_its_file():
    base = Tablebase(shutil.copy(REPOSITORY / "tests/fixtures/format-1.db", "old.db"))
    assert base.sql("SELECT shape FROM shapes")["shape"].tolist() == []
    assert base.outcome("40,40,3^9") in "PN"
    chomp_census.enumerate("40^2,3^9", db="old.db", progress=False)
    assert len(base.sql("SELECT shape FROM shapes")["shape"]) > 0
    assert base.sql("SELECT count(*) AS n FROM p_positions('40^2,3^9')")["n"] == len(
        Tablebase().p_positions("40^2,3^9")
    )


def test_the_command_comes_with_the_package():
    assert run(COMMAND, "--version") == run(CHOMP, "--version") == f"chomp {chomp_census.__version__}\n"
    run(COMMAND, "enumerate", "4x5")
    assert chomp_sql("data/chomp.db", "SELECT command FROM runs") == [{"command": "chomp enumerate 4x5"}]
    assert run(COMMAND, "analyze", "4x5") == run(CHOMP, "analyze", "4x5")
    for arguments, code in [(["analyze", "2,5"], 2), (["--nonsense"], 2), (["export", "9x9"], 1)]:
        assert subprocess.run([COMMAND, *arguments], capture_output=True).returncode == code
    run(COMMAND, "cluster", "8", "--dir", "jobs")
    assert any(str(COMMAND) in file.read_text() for file in Path("jobs").rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("arguments", "code"), [(["enumerate", "4x3000"], 3), (["sql", "SELECT * FROM generate_series(1)"], -signal.SIGINT)]
)
def test_ctrl_c_ends_the_command_as_it_ends_the_binary(arguments, code):
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, preexec_fn=as_in_a_terminal
    ) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert b"Traceback" not in child.communicate(timeout=120)[0]
    assert child.returncode == code
