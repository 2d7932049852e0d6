"""`enumerate`, with its progress bar."""

import numbers
import os
from collections.abc import Callable
from typing import Literal, SupportsIndex

from ._native import Position, run_census

BAR_FORMAT = "{percentage:3.0f}%|{bar}| {elapsed} so far, {remaining} to go{postfix}"


def enumerate(
    *limits: str | SupportsIndex | Position,
    db: str | os.PathLike[str] | None = None,
    max_squares: int | None = None,
    threads: int | None = None,
    memory: str | int | None = None,
    max_disk: str | int | None = None,
    time_limit: str | float | None = None,
    journal: Literal["wal", "rollback"] | None = None,
    results_only: bool = False,
    check: bool = False,
    work: str | os.PathLike[str] | None = None,
    with_positions: bool = False,
    nim_values: bool = False,
    keep_positions: bool = False,
    progress: bool | Callable[[float], object] = True,
) -> Literal["done", "time limit", "disk limit"]:
    """Solves every position that fits in the limits into the file `db`, and says how the run ended.

    A limit is a board such as "10x42", 16 for 16x16, or a shape such as "42^4,4^29". The options are those of
    `chomp enumerate`, and so is the default file. A size is bytes or text such as "4G", and a time is seconds or
    text such as "8h". `progress` may be a function, which is given the share that is done in place of a bar.

    Ctrl-C commits the work before it raises KeyboardInterrupt. After any stop the same call resumes.
    """
    # Imported here, since the `chomp` command should start quickly.
    from tqdm import tqdm

    seconds = f"{float(time_limit):f}s" if isinstance(time_limit, numbers.Real) else time_limit
    amounts = dict(max_squares=max_squares, threads=threads, memory=memory, max_disk=max_disk, time_limit=seconds)
    options = {name: None if value is None else str(value) for name, value in {**amounts, "journal": journal}.items()}
    switches = dict(with_positions=with_positions, nim_values=nim_values, keep_positions=keep_positions)
    folder = {"results_only": results_only, "check": check, "work": work}
    path = os.environ.get("CHOMP_DB", "data/chomp.db") if db is None else db

    with tqdm(total=1.0, bar_format=BAR_FORMAT, miniters=0, disable=callable(progress) or not progress) as bar:

        def show(fraction: float, waiting: str = "") -> None:
            if callable(progress):
                progress(fraction)
            # The nim-values follow the outcomes, and start again from nothing.
            if fraction < bar.n / 2:
                bar.reset()
            bar.set_postfix_str(waiting, refresh=False)
            bar.update(min(fraction, 1.0) - bar.n)

        ending = run_census(limits, path, {**options, **switches, **folder}, show)
        if ending == "done":
            show(1.0)
    return ending
