"""The command line. Each command passes its options to the API and prints what comes back."""

import logging
import os
import sys

from linkpred_neo4j.cli import asking, evaluating, keeping, serving, showing, training  # noqa: F401  They add their commands.
from linkpred_neo4j.cli.app import app
from linkpred_neo4j.errors import LinkpredError
from linkpred_neo4j.feedback import log, printable


def main() -> None:
    """Run a command, and print an expected failure without a traceback."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Printable())
    log.addHandler(handler)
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


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return "\n".join(map(printable, record.getMessage().split("\n")))
