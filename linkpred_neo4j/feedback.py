"""Notes and progress for the person who is waiting. Neither ever goes to standard output."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.live import Live
    from rich.table import Table

log = logging.getLogger("linkpred_neo4j")

QUIET_SECONDS = 0.7


def note(message: str) -> None:
    """Tell the user something. Python prints this level to stderr unless logging is set up."""
    log.warning(message)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


@dataclass(eq=False)
class _Job:
    doing: str
    total: float | None
    vague: bool
    done: float = 0
    began: float = field(default_factory=time.monotonic)

    def advance(self, done: float) -> None:
        self.done += done


class _Bar:
    """One line on the terminal, for a job and those within it. It appears after a moment."""

    def __init__(self, job: _Job) -> None:
        self.jobs = [job]
        self._live: Live | None = None
        self._delay = threading.Timer(QUIET_SECONDS, self._appear)
        self._delay.start()

    @property
    def shown(self) -> _Job:
        return next((job for job in self.jobs if not job.vague), self.jobs[-1])

    def close(self) -> None:
        self._delay.cancel()
        self._delay.join()
        if self._live:
            self._live.stop()

    def _appear(self) -> None:
        from rich.console import Console
        from rich.live import Live

        self._live = Live(
            console=Console(stderr=True),
            get_renderable=self._draw,
            transient=True,
            redirect_stdout=False,
        )
        self._live.start(refresh=True)

    def _draw(self) -> "Table":
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        job, line = self.shown, Table.grid(padding=(0, 1))
        line.add_row(
            Text(printable(job.doing)),
            ProgressBar(job.total, job.done, width=30),
            f"{min(job.done / job.total, 1):4.0%}" if job.total else "",
            str(timedelta(seconds=int(time.monotonic() - job.began))),
        )
        return line


_bar: _Bar | None = None
_bar_taken = threading.Lock()


@contextmanager
def progress(
    doing: str, total: float | None = None, *, vague: bool = False
) -> Iterator[Callable[[float], None]]:
    """Yield a function that adds to the work done.

    A bar appears on a terminal once the work has taken a moment. It shows the outermost job,
    except that a `vague` one gives way to any within it.
    """
    global _bar
    job = _Job(doing, total, vague)
    if bar := _bar:
        bar.jobs.append(job)
        try:
            yield job.advance
        finally:
            bar.jobs.remove(job)
    elif sys.stderr and sys.stderr.isatty() and _bar_taken.acquire(blocking=False):
        try:
            _bar = _Bar(job)
            yield job.advance
        finally:
            bar, _bar = _bar, None
            _bar_taken.release()
            if bar:
                bar.close()
    else:
        yield job.advance


def make_way() -> None:
    """Call before printing results. The bar stays only if work goes on while they go elsewhere."""
    if (bar := _bar) and (bar.shown.vague or sys.stdout.isatty()):
        bar.close()


def printable(text: str) -> str:
    """Spell out control characters, so that a user's text cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
