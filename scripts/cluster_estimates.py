#!/usr/bin/env python3
"""Prints the tables of docs/cluster.md, from `chomp cluster --dry-run` on this machine."""

import itertools
import re
import tempfile
from pathlib import Path

from harness import measure, parser_for

# The region, how many nodes, and the CPUs of each.
CASES = [("--max-squares 600", nodes, 64) for nodes in (1, 8, 64)] + [(limit, 1, 128) for limit in ("26x26", "28x28")]
IN_WAVES = [("26x26", 1), ("26x26", 4), ("28x28", 16)]


def main() -> None:
    chomp = str(parser_for(__doc__).parse_args().chomp)
    print("| region | nodes | CPUs of each | strips | sweep, on one CPU | time | disk |\n|---" + "|--:" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for region, nodes, cpus in CASES:
            options = f"--dir plan --dry-run --summary-only --max-jobs {nodes} --cpus {cpus}"
            output = measure([chomp, "cluster", *f"{region} {options}".split()], Path(folder)).output
            said = dict(re.findall(r"(?m)^(jobs|sweep|time|disk) +(?:about )?(.+?)(?:,| of |$)", output))
            cells = [f"`{region}`", str(nodes), str(cpus), *(said[line] for line in ("jobs", "sweep", "time", "disk"))]
            print(f"| {' | '.join(cells)} |")
        print("\n| board | nodes | checked | work, on one CPU | time | disk | read |\n|---|--:|---" + "|--:" * 4 + "|")
        for (board, nodes), check in itertools.product(IN_WAVES, ["", "--check"]):
            options = f"--dir plan --dry-run --results-only --nodes {nodes} --cpus 64 --memory 256G {check}"
            output = measure([chomp, "cluster", board, *options.split()], Path(folder)).output
            said = dict(re.findall(r"(?m)^(work|time|disk|read) +about (.+?)(?:,| of | at |$)", output))
            figures = [said[line] for line in ("work", "time", "disk", "read")]
            print(f"| {' | '.join([board, str(nodes), 'yes' if check else 'no', *figures])} |")


if __name__ == "__main__":
    main()
