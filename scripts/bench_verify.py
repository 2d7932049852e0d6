#!/usr/bin/env python3
"""Times `chomp verify --full all` against the enumeration of the same limit, side by side.

Each round starts from an empty folder.

  scripts/bench_verify.py 20 4x1000
  scripts/bench_verify.py 20 --memory 512M --solver OTHER_CHOMP
"""

from pathlib import Path

from harness import parser_for, print_table, ratios, side_by_side, spread, time_and_memory


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("limits", nargs="+", metavar="LIMIT", help="such as 20 or 4x1000")
    parser.add_argument("--solver", type=Path, help="the chomp that enumerates [default: the one that checks]")
    parser.add_argument("--memory", help="for the check, such as 512M")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    solver = str((options.solver or options.chomp).resolve())
    check = [str(options.chomp), "verify", "--full", "all", *(["--memory", options.memory] if options.memory else [])]

    def row(limit: str) -> list[str]:
        solved, checked = side_by_side([[solver, "enumerate", limit], check], options.rounds, alternate=False)
        return [limit, time_and_memory(solved)[0], *time_and_memory(checked), spread(ratios(checked, solved))]

    header = ["limit", "enumeration", "full check", "its memory", "check over enumeration"]
    print_table(header, map(row, options.limits))


if __name__ == "__main__":
    main()
