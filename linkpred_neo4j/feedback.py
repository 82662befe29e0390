"""Notes and progress for the person who is waiting. Neither ever goes to standard output."""

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger("linkpred_neo4j")

QUIET_SECONDS = 0.7
_bar_shown = threading.Lock()


def note(message: str) -> None:
    """Tell the user something. Python prints this level to stderr unless logging is set up."""
    log.warning(message)


@contextmanager
def progress(doing: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yield a function that adds to the work done.

    A bar appears on a terminal once the work has taken a moment. Only the outermost is shown.
    """
    if not (sys.stderr and sys.stderr.isatty() and _bar_shown.acquire(blocking=False)):
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task(printable(doing), total=total)
    delay = threading.Timer(QUIET_SECONDS, bar.start)
    delay.start()
    try:
        yield lambda done: bar.advance(task, done)
    finally:
        delay.cancel()
        delay.join()
        if bar.live.is_started:
            bar.stop()
        _bar_shown.release()


def printable(text: str) -> str:
    """Spell out control characters, so that a user's text cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
