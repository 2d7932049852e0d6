"""Tables of infinite families, one for each number of rows."""

import csv
import lzma
import re
import subprocess

from .records import families_file, read_families, replace_bytes
from .runner import Runner


def table(runner: Runner, lower_rows: str) -> bool:
    """Replaces the table by a wider one, which must agree with it. Says if that was still to do."""
    if not (sides := re.fullmatch(r"(?:([1-9]\d*)x)?([1-9]\d*)", lower_rows)):
        raise SystemExit(f"--families takes one row such as 500, or equal rows such as 2x45, and not {lower_rows}")
    height = int(sides[1] or 1)
    last, file, earlier = ",".join([sides[2]] * height), families_file(height + 2), read_families(height + 2)
    if any(family[0] == last for family in earlier):
        return False
    command = [runner.chomp, "table", "families", lower_rows, "--format", "csv", *runner.memory_option()]
    # It exits with 1 if a family is not proved, and the table then marks it.
    text = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
    families = {family[0]: family for family in csv.reader(text.decode().splitlines())}
    if last not in families or not text.endswith(b"\n"):
        raise SystemExit(f"`chomp table families {lower_rows}` did not finish its table")
    if any(family[1] and families[family[0]] != family for family in earlier):
        raise SystemExit(f"the families within {lower_rows} differ from those in {file}; report it")
    replace_bytes(file, lzma.compress(text))
    return True
