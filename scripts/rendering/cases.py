"""The commands whose output is rendered."""

import shlex

REGION = "16 10x30 4x500"
# A second census, which has searched boards.
SEARCHED = "--db searched.db"
GAME = "4x5 --moves '3,3 1,4 2,1 1,2 1,1'"
OTHER_CONVENTIONS = "--poison bottom-left --index 0 --bite size"
AWKWARD = '[1] 50% of $x_1 & #2 {a} \\b ~c ^d <e> |f| *g* `h` "i" @j // -- Erdős ≤ α 漢 😀'
ALPHABETS = "".join(map(chr, range(0xA1, 0x180)))


def query(sql: str) -> str:
    return "sql " + shlex.quote(sql)


TABLES = [
    "table grid 8x10 --label tab:grid",
    "table grid 16",
    f"table grid 10x30 {OTHER_CONVENTIONS}",
    "table grid 4x500",
    "table grid 20",  # Partly unsolved.
    f"table moves 8x13 --caption {shlex.quote(AWKWARD)} --label tab:moves",
    "table multiple",
    "table multiple 3",
    "table counts 16",
    "table nim-values",
    f"table known 14 {SEARCHED}",
    "table families 11,11",
    "table p-positions 4x5",
    "table p-positions 8x8",
    "table replies 4x5",
    "table replies " + ",".join(map(str, range(14, 0, -1))),
    f"table replies 8x10 {OTHER_CONVENTIONS}",
    query(f"SELECT '{AWKWARD}' AS '*a_b', NULL, -1.5e-9, zeroblob(90), '{ALPHABETS}' AS letters"),
    query("SELECT value, " + ", ".join(f"value * {n}000" for n in range(1, 16)) + " FROM generate_series(1, 60)"),
    query("SELECT * FROM p_positions(3, 90)") + " --caption 'More rows than one batch'",
    query("SELECT 1 AS nothing_at_all WHERE 0"),
]
FIGURES = [
    "draw 8x10 --winning",
    "draw 1 --no-labels --no-caption",
    "draw 2x200 --winning",
    "draw 120x120 --winning --index 0",
    "draw 1000x1000 --winning",
    f"draw 20x30 --winning {SEARCHED} {OTHER_CONVENTIONS}",
    "draw " + ",".join(map(str, range(60, 0, -1))),
    f"draw {GAME}",
    "draw 3x4 --best-play",
    f"draw {GAME} --poison bottom-left --winning --players 'Zoë & co_1,$B% <b>'",
    f"draw 8x10 --moves '4x5 7,4 1,8 5,1 2,2' {OTHER_CONVENTIONS}",
    "plot map 16",
    "plot map",
    "plot map 20",
    "plot map 1",
    "plot bites",
    "plot bites 3x500 4x400 5x30 6x29 7x28 8x27 9x26 10x25 11x16 12x15 13x14",
    f"plot bites 16 {OTHER_CONVENTIONS}",
    "plot tracks 4x500",
    "plot tracks 16",
    "plot sheet 40",
]
NOTES = [
    "notes 4x5",
    "notes 1x1",
    "notes 2x30",
    f"notes 8x10 {OTHER_CONVENTIONS}",
    "notes 4x5 --exercises",
    "notes 4x5 --exercises --solutions",
]
PARTLY_UNSOLVED = {"table grid 20", "plot map 20", f"report 20x20 {SEARCHED}"}

# The lists below have every kind of table and figure. Each venue adds its own size.
POSITIONS_AND_REALS = query(
    "SELECT '42^4,35^6' AS p, 1.0 / 3 AS share, '10x42' AS board UNION ALL SELECT '8^5,2^3', 112.5, '8x8'"
)
SHORT_TABLES = [
    "table grid 6",
    "table multiple 14",
    "table moves 8x10 10x14 --only",
    "table counts 8 --squares",
    "table p-positions 4x4",
    "table replies 3x4",
    "table families 3,3",
    "table nim-values 6x8",
    POSITIONS_AND_REALS,
    f"{POSITIONS_AND_REALS} --digits 2 --no-header",
]
LONG_TABLES = [
    "table grid 10",
    "table grid 14",
    f"table grid 16 {OTHER_CONVENTIONS}",
    "table moves 10",
    "table multiple",
    "table counts 12",
    "table p-positions 7x7",
    "table replies 8x10",
    "table nim-values 12",
    f"table known 12 {SEARCHED}",
    query("SELECT * FROM boards WHERE height = 6 AND width < 9"),
    query(f"SELECT '{AWKWARD}' AS '*a_b', NULL, -1.5e-9"),
]
DIAGRAMS = [
    "draw 10x30 --winning",
    f"draw 27x29 --winning {SEARCHED}",
    "draw 5,3,2 --no-caption --no-labels",
    "draw 30^4,25^6 --bare",
    "draw 4x5 --moves '3,3 1,4'",
    "plot map 16",
    "plot map",
    "plot bites 16",
    "plot tracks 4x100",
    "plot tracks 8x30",
    "plot sheet 6,3",
    f"plot map {SEARCHED}",
]
GAMES = [f"draw {GAME}", "draw 10x30 --moves '5,26 8,9' --no-verdicts --poison bottom-left", "draw 2x3 --best-play"]
LESSONS = ["notes 4x5", "notes 7x8 --exercises --solutions"]
