"""The `chomp` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    # Python's handler would only note a Ctrl-C, and raise it when the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(sys.argv)
