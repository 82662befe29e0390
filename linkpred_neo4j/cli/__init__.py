"""The command line. Each command passes its options to the API and prints what comes back."""

import logging
import os
import sys
from contextlib import suppress

from linkpred_neo4j.cli import asking, evaluating, keeping, serving, showing  # noqa: F401  They add their commands.
from linkpred_neo4j.cli.app import app
from linkpred_neo4j.errors import LinkpredError
from linkpred_neo4j.feedback import log, printable


def main() -> None:
    """Run a command, and print an expected failure without a traceback."""
    log.addHandler(_Notes())
    logging.getLogger("neo4j").addHandler(logging.NullHandler())
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="linkpred-neo4j")
    except LinkpredError as error:
        log.error("Error: %s", error)
        sys.exit(1)
    except OSError as error:
        log.error("Error: %s", error)
        # Python would try once more to write what standard output refused.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        lines = map(printable, record.getMessage().split("\n"))
        # Looked up each time, as a progress bar replaces the stream to keep notes above itself.
        with suppress(OSError):
            print(*lines, sep="\n", file=sys.stderr)
