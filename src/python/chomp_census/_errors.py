"""The exceptions, by what the caller can do about them."""


class ChompError(Exception):
    """The base of every exception of this package."""


class InputError(ChompError, ValueError):
    """The request is malformed, or past a stated limit."""


class NotSolvedError(ChompError, LookupError):
    """The answer has not been computed yet."""


class DamagedError(ChompError):
    """Stored data is missing or fails a check."""


class DatabaseError(ChompError):
    """The database cannot be used: it is absent, foreign, locked, full or too new."""


class FileError(ChompError, OSError):
    """A file or folder could not be read or written."""


class InternalError(ChompError):
    """A fault in this program or in the machine."""


# A traceback then gives the name by which each is caught.
for _error in (ChompError, *ChompError.__subclasses__()):
    _error.__module__ = "chomp_census"
