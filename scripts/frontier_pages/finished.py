"""The boards whose every position was classified."""

from frontier_jobs.records import COSTS, SUMMARY, TOO_LARGE, Cost, Need, is_within, read_rows
from harness import select

from .evidence import Evidence, published, rows_of
from .prose import Board, Part, Result, Table, bite_names, duration, name, names, rounded_down
from .standing import tally

PUBLISHED_MOVES = ["several_winning_moves.csv", "kitatai_winning_moves.csv"]


def squares(board: Board) -> int:
    return board[0] * board[1]


def outside_earlier_tables(evidence: Evidence) -> set[Board]:
    earlier = {(int(height), int(width)) for file in PUBLISHED_MOVES for height, width, *_ in published(file)}
    return evidence.several.keys() - earlier


def triples(evidence: Evidence) -> list[Board]:
    return sorted((board for board, moves in evidence.several.items() if len(moves) > 2), key=squares)


def squares_covered(evidence: Evidence) -> int:
    heights = range(1, len(evidence.widths) + 2)
    return min(height * max(evidence.widths.get(height, 0) + 1, height) for height in heights) - 1


def smallest(evidence: Evidence) -> str:
    covered, found = squares_covered(evidence), triples(evidence)
    fact = f"Every board of at most {covered} squares is solved"
    if not found or squares(found[0]) > covered:
        return f"{fact}."
    tied = [board for board in found if squares(board) == squares(found[0])]
    verdict = "is the smallest board" if len(tied) == 1 else "are the smallest boards"
    within = (board for board in evidence.finished() if squares(board) <= squares(found[0]))
    standing = tally(
        f"the lists of the {{}} boards of at most {squares(found[0])} squares", map(evidence.standings.of_board, within)
    )
    triple = " ".join(f"The list for {name(it)} is {evidence.standings.of_board(it).words()}." for it in tied)
    return f"{fact}, so **{names(tied)} {verdict} with more than two winning first moves**. {triple} {standing}"


def triples_table(evidence: Evidence) -> Table:
    def row(board: Board) -> list[object]:
        (count,) = evidence.db.execute("SELECT n_p_positions FROM boards WHERE (height, width) = (?, ?)", board)
        strip, second = evidence.strips(board)
        strips = f"{strip} and {second}" if second else f"{strip} only"
        return [name(board), bite_names(evidence.several[board]), f"{count[0]:,}", strips]

    header = ["board with more than two", "winning first moves", "P-positions", "computed in strips"]
    return Table(header, [row(board) for board in triples(evidence)])


def heights_table(evidence: Evidence) -> Table:
    new = outside_earlier_tables(evidence)

    def entry(board: Board) -> str:
        moves = len(evidence.several[board])
        text = f"{board[1]}" + (f" ({moves} moves)" if moves > 2 else "")
        return f"**{text}**" if board in new else text

    def row(height: int) -> list[object]:
        entries = [entry(board) for board in evidence.several if board[0] == height]
        return [height, evidence.widths[height], ", ".join(entries) or "none"]

    header = ["height", "solved to width", "widths with several winning first moves"]
    return Table(header, [row(height) for height in evidence.widths])


def checks_table(evidence: Evidence) -> Table:
    # A square's second opinion is the theorem that gives its move.
    query = "SELECT height, min(width) - 1 FROM boards WHERE second_strip IS NULL AND width > height GROUP BY 1"
    twice = evidence.widths | dict(evidence.db.execute(query))

    def row(height: int) -> list[object]:
        solved = evidence.widths[height]
        reached = min(evidence.standings.checked_width(height), solved), twice[height]
        return [height, solved, *("all" if it == solved else it if it > height else "none" for it in reached)]

    header = ["height", "solved to width", "full check, to width", "computed twice, to width"]
    return Table(header, [row(height) for height, width in evidence.widths.items() if width > height])


def too_large(evidence: Evidence) -> list[Part]:
    """What each board needs that was refused, and is still not finished."""

    def is_unfinished(rows: tuple[int, ...]) -> bool:
        return rows[0] == rows[-1] and not is_within((len(rows), rows[0]), evidence.corners)

    return [
        f"`chomp enumerate {need.limit}` has not been run, since it needs about {need.disk_bytes / 1e9:,.1f} GB of "
        f"disk, and {need.free_disk_bytes / 1e9:,.1f} GB was free. Its dry run counts {rounded_down(need.positions)} "
        f"positions, and forecasts {duration(need.seconds)} on {need.threads} threads with "
        f"{need.memory_bytes / 1e9:,.0f} GB of memory."
        for need in read_rows(TOO_LARGE, Need)
        if is_unfinished(rows_of(need.limit))
    ]


def check(evidence: Evidence) -> list[Part]:
    costs = read_rows(COSTS, Cost)
    positions, found = sum(cost.positions for cost in costs), sum(cost.p_positions for cost in costs)
    # The summary has just these runs, without the strips that were computed anew for the full check.
    ((twice,),) = select(SUMMARY, "SELECT count(second_strip) FROM boards")
    once = select(SUMMARY, "SELECT height * width - 1 FROM boards WHERE second_strip IS NULL")
    squares_twice = min([squares_covered(evidence), *(below for (below,) in once)])
    return [
        f"The {len(costs)} runs classified {positions:,} positions, of which {found:,} are P. Each strip passed "
        "`chomp verify`, which compares it with the theorems and the model-transcribed published figures. Where the "
        "run kept its positions, that also tries the definition on every first move and on random samples. Strips "
        f"overlap, so {twice:,} boards were computed twice under different ranks, with equal counts and moves. They "
        f"include every board of at most {squares_twice} squares.",
        "For the full check, a strip was computed anew, and had to give the same counts and moves. The table takes "
        "those runs in too, and says how far each check goes.",
        checks_table(evidence),
    ]


def result(evidence: Evidence) -> Result:
    by_moves: dict[int, int] = dict(evidence.db.execute("SELECT n_winning_moves, count(*) FROM boards GROUP BY 1"))
    counts = ", ".join(f"{count:,} with {moves}" for moves, count in by_moves.items() if moves > 0)
    standing = tally("their lists of moves", map(evidence.standings.of_board, evidence.finished()))
    claims = [
        f"**{sum(by_moves.values()):,} boards** with $height <= width$ are finished, which means that all their "
        f"positions are solved: those that fit in {names(evidence.corners)}. {standing}",
        smallest(evidence),
    ]
    by_number = f"By their number of winning first moves, there are {counts}, and none with more than {max(by_moves)}."
    details: list[Part] = [by_number]
    if evidence.several:
        details = [
            f"{by_number} Of the {len(evidence.several)} with several, {len(outside_earlier_tables(evidence))} "
            "lie outside the earlier tables that we know, and are bold below. None has fewer than "
            f"{min(evidence.several)[0]} rows. A width has two winning first moves unless the table says otherwise.",
            heights_table(evidence),
        ]
    details += [triples_table(evidence)] if triples(evidence) else []
    details += too_large(evidence)
    method = (
        "`chomp enumerate` classifies every position of a strip, in the order of their ranks. A largest square follows "
        "from the board one row lower: a position with a full top row and a full left column is P only if it has no "
        "other square."
    )
    return Result("Finished boards", claims, details, method, check(evidence))
