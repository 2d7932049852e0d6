#!/usr/bin/env python3
"""Times `chomp table families`, and says how many families it has proved.

With --against, each round also runs `chomp enumerate` on that limit.

  scripts/bench_families.py 10000 --against 3x20000
  scripts/bench_families.py 100000 2x100 --rounds 1
"""

import csv

from harness import parser_for, print_table, ratios, side_by_side, spread, time_and_memory


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("lower_rows", nargs="+", metavar="LOWER_ROWS", help="such as 10000 or 2x45")
    parser.add_argument("--against", metavar="LIMIT", help="such as 3x20000")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    census = [[str(options.chomp), "enumerate", options.against]] if options.against else []

    def row(lower_rows: str) -> list[str]:
        # It fails unless every family is proved.
        table = [str(options.chomp), "table", "families", lower_rows, "--format", "csv"]
        runs, *others = side_by_side([table, *census], options.rounds)
        proved = sum(len(cells) == 4 and cells[2].isdigit() for cells in csv.reader(runs[0].output.splitlines()))
        return [lower_rows, f"{proved:,}", *time_and_memory(runs), *(spread(ratios(runs, other)) for other in others)]

    header = ["lower rows", "families proved", "time", "memory", *(["over the census"] if census else [])]
    print_table(header, map(row, options.lower_rows))


if __name__ == "__main__":
    main()
