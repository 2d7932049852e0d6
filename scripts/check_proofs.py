#!/usr/bin/env python3
"""Has Lean check every proof but the long runs, and shows that prove.sh refuses each kind of bad file."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import REPOSITORY, parser_for

RESULTS = REPOSITORY / "results/lean/Results"
LONG_RUNS = {"Board10x42.lean"}

# Both kinds of proof, both outcomes, tall and wide, a long single row, and a board that only a theorem settles.
POSITIONS = ["8x10", "9,7,7,3,1", "5,5,2,2", "13x6", "3^9,2^7,1^4", "2x300", "1x1", "40x50"]
BITES = "(board 8 10) [(4, 9), (5, 6)]"
IS_FALSE = "is false"

# What is replaced in chomp's file, and what the refusal must say.
EDITS = {
    "a move added": (BITES, "(board 8 10) [(4, 9), (5, 6), (8, 10)]", IS_FALSE),
    "a move dropped": (BITES, "(board 8 10) [(4, 9)]", IS_FALSE),
    "a move changed": (BITES, "(board 8 10) [(4, 9), (5, 7)]", IS_FALSE),
    "a move added, in the kernel": ("[5, 5, 2, 2] []", "[5, 5, 2, 2] [(4, 2)]", "Tactic `decide` failed"),
    "N reversed": ("¬ IsP (board 8 10)", "IsP (board 8 10)", "mismatch"),
    "P reversed": ("IsP [5, 5, 2, 2]", "¬ IsP [5, 5, 2, 2]", "mismatch"),
    "an early end": ("theorem board_8x10_outcome", "#exit\ntheorem board_8x10_outcome", "to interrupt Lean"),
}

# What is added to it. Lean itself accepts all of these, so only the audit can refuse them.
ADDITIONS = {
    "set_option warningAsError false in\ntheorem gap : IsP [2] := sorry": "gap rests on sorry",
    "axiom given : IsP [2]\ntheorem assumed : IsP [2] := given": "assumed rests on the axiom given",
    "axiom t._native.native_decide.ax_1 : false = true": "rests on the axiom t._native.native_decide.ax_1",
    "def yes := true\n@[implemented_by yes] def no := false": "no is marked implemented_by",
    '@[extern "c_function"] def foreign (n : Nat) := n': "foreign is marked extern",
    "unsafe def unchecked := 0": "unchecked is marked unsafe",
}


def prove(*files: Path) -> subprocess.CompletedProcess[str]:
    command = [REPOSITORY / "scripts/prove.sh", *files]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", check=False)


def must_accept(file: Path) -> None:
    ran = prove(file)
    proved = dict(re.findall(r"^proved (\S+), from (.*)$", ran.stdout, re.MULTILINE))
    stated = re.findall(r"^theorem (\S+)", file.read_text(encoding="utf-8"), re.MULTILINE)
    if ran.returncode != 0 or list(proved) != stated:
        sys.exit(f"{file.name} is not proved:\n{ran.stdout}")
    manual = (REPOSITORY / "docs/lean.md").read_text(encoding="utf-8")
    for axiom in {axiom for axioms in proved.values() for axiom in axioms.split(", ")}:
        if f"| `{axiom}` |" not in manual:
            sys.exit(f"{file.name} rests on {axiom}, which docs/lean.md does not list")
    print(f"proved: {len(proved)} theorems of {file.name}", flush=True)


def must_refuse(fault: str, file: Path, text: str, *reasons: str) -> None:
    file.write_text(text, encoding="utf-8")
    ran = prove(file)
    if ran.returncode != 1 or not all(reason in ran.stdout for reason in reasons):
        sys.exit(f"a file with {fault} must fail with {reasons}, but the exit code is {ran.returncode}:\n{ran.stdout}")
    print(f"refused: {fault}", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--long", action="store_true", help="check the long runs too")
    options = parser.parse_args()

    for file in sorted(RESULTS.glob("*.lean")):
        if options.long or file.name not in LONG_RUNS:
            must_accept(file)

    with tempfile.TemporaryDirectory() as folder:

        def written_by_chomp(*positions: str) -> str:
            command = [options.chomp, "analyze", *positions, "--format", "lean", "--db", "none.db"]
            return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False).stdout

        file = Path(folder) / "my result's $file.lean"
        file.write_text(written_by_chomp(*POSITIONS), encoding="utf-8")
        must_accept(file)

        sound = written_by_chomp("8x10", "5,5,2,2")
        for fault, (old, new, reason) in EDITS.items():
            must_refuse(fault, file, sound.replace(old, new), reason)
        must_refuse("what only the audit sees", file, "\n".join([sound, *ADDITIONS]), *ADDITIONS.values())
        must_refuse("no theorem", file, "import Chomp", "states no theorem")
        searched = (RESULTS / "Board19x30.lean").read_text(encoding="utf-8")
        must_refuse("a known move changed", file, re.sub(r"(Wins \(.*\)) \d+ \d+", r"\1 3 3", searched), IS_FALSE)


if __name__ == "__main__":
    main()
