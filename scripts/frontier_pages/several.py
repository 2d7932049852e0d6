"""The boards with several winning first moves, and the hunt for more."""

from .evidence import Evidence
from .prose import Bite, Board, Part, Result, Table, bite_names, duration, name, names, rounded_down
from .standing import Standing, tally

CONFIRMED_COMPLETE = "confirmed complete"
LEGEND = (
    "A list is **confirmed complete** if its board is computed twice, fully checked or a theorem in Lean. It is "
    "**complete** if one computation shows that no other bite wins. A move is **confirmed** if one computation has "
    "held its hook as it stands, and another has held the mirror."
)


class Several:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.hooks, self.finished = evidence, evidence.hooks, evidence.several
        self.searched = {board: wins for board, wins in self.hooks.wins.items() if len(wins) > 1}
        self.moves = dict(sorted((self.finished | self.searched).items()))
        self.standings = evidence.standings.of_moves(list(self.moves))
        self.prospects = {board: self.hooks.prospects(board) for board in self.searched}
        self.next_hook = {board: it.cheapest[0] for board, it in self.prospects.items() if it.cheapest}

    def confirmed(self, board: Board) -> list[Bite]:
        return [bite for bite in self.moves[board] if board + bite not in self.evidence.unconfirmed]

    def state_of_list(self, board: Board) -> str:
        if board not in self.finished:
            return "complete" if board in self.hooks.complete else "may have more"
        return CONFIRMED_COMPLETE if self.evidence.standings.of_board(board) > Standing.ONCE else "complete"

    def table(self) -> Table:
        def row(board: Board) -> list[object]:
            moves, confirmed = self.moves[board], self.confirmed(board)
            which = "all" if confirmed == moves else bite_names(confirmed) or "none"
            left = rounded_down(self.next_hook[board]) if board in self.next_hook else ""
            standing = min(self.standings[board]).word()
            return [name(board), bite_names(moves), which, self.state_of_list(board), left, standing]

        header = ["board", "winning first moves", "confirmed", "list", "next hook", "moves"]
        return Table(header, [row(board) for board in self.moves])

    def table_with_legend(self) -> list[Part]:
        next_hook = "The **next hook** is the smallest that an undecided bite leaves, by its number of positions."
        last_column = (
            "The last column says how the least established move is known: computed once or twice, fully checked, or "
            "as a theorem in Lean."
        )
        return [f"{LEGEND} {next_hook} {last_column}", self.table()]

    def most_moves(self) -> str:
        most = max(map(len, self.moves.values()))
        more = [board for board, moves in self.moves.items() if len(moves) > 2]
        if not more:
            return "None is known to have more than two."
        verb = "is" if len(more) == 1 else "are"
        return f"Only {names(more)} {verb} known to have more than 2, and none to have more than {most}."

    def hunt(self) -> list[Part]:
        if not (left := self.next_hook.values()):
            return []
        lost = sum(it.open_and_losing for it in self.prospects.values())
        undecided = sum(it.undecided for it in self.prospects.values())
        repeats = "command LIKE '%--confirm%' OR command LIKE '%--check%'"
        _, seconds = self.evidence.effort(f"command LIKE '%--several%' AND NOT ({repeats})")
        spent = f"Searches of {duration(seconds)} went to these boards alone. " if seconds else ""
        return [
            f"A further move is nearest on the {len(self.searched)} searched boards that have several. {spent}Their "
            f"known moves leave {lost + undecided:,} bites open. Of those, {lost:,} are proved to lose and "
            f"{undecided:,} are undecided. Every open bite whose hook has fewer than {rounded_down(min(left))} "
            "positions is proved to lose."
        ]

    def result(self) -> Result | None:
        if not self.moves:
            return None
        standing = tally("their {} moves", (it for board in self.moves for it in self.standings[board]))
        claim = (
            f"**Several winning first moves are proved on {len(self.moves)} boards**, of which {len(self.searched)} "
            f"are not solved whole. {self.most_moves()} {standing}"
        )
        method = (
            "Two bites cannot both win if one eats the square of the other, and no bite in the top row or the left "
            "column wins a board of two rows or more. The other bites are open. `chomp search --several` solves "
            "their hooks, the likeliest for its cost first."
        )
        moves, confirmed = sum(map(len, self.moves.values())), sum(len(self.confirmed(it)) for it in self.moves)
        complete = sum(self.state_of_list(board) == CONFIRMED_COMPLETE for board in self.finished)
        check = (
            f"Of their {moves} moves, {confirmed} are confirmed. Of the {len(self.finished)} finished boards, "
            f"{complete} have a list that is confirmed complete. `several.md` has each board."
        )
        return Result("Boards with several winning moves", [claim], self.hunt(), method, [check])
