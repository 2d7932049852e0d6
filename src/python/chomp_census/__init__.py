"""An exhaustive, checkable solver of the game Chomp.

`enumerate` classifies every position up to a limit into one SQLite file, and a `Tablebase` answers questions from it.

>>> Tablebase().winning_moves("4x5")
[(3, 3)]
"""

from ._census import enumerate as enumerate
from ._errors import ChompError, DamagedError, DatabaseError, FileError, InputError, InternalError, NotSolvedError
from ._native import Position, Tablebase
from ._native import __version__ as __version__

# `enumerate` is left out, so that `from chomp_census import *` does not hide the built-in.
__all__ = [
    "ChompError",
    "DamagedError",
    "DatabaseError",
    "FileError",
    "InputError",
    "InternalError",
    "NotSolvedError",
    "Position",
    "Tablebase",
]
