"""Work in progress on the nodes of one load, and the sweeping of work that was cut short.

A job record says "the nodes of this load belong to no network". It exists while they are being
written, and again while they are being deleted. Its client holds a transaction open, so any other
client can tell a job that is running from one whose client has gone.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from linkpred_neo4j.connection import Connection, Run
from linkpred_neo4j.errors import ServerError
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.storing.description import FORMAT, token
from linkpred_neo4j.storing.indexes import drop_indexes
from linkpred_neo4j.storing.statements import statement
from linkpred_neo4j.templates import render

T = TypeVar("T")


class Job:
    def __init__(self, connection: Connection, network: str, labels: Sequence[str]) -> None:
        self.connection = connection
        self.network = network
        self.labels = list(labels)
        self.owner = token()
        self._batches = 0

    def begin(self, run: Run, load: str) -> None:
        """Take charge of a load's nodes. They are deleted unless `release` is called."""
        record = {"format": FORMAT, "network": self.network, "labels": self.labels}
        run(statement("start_job"), record | {"owner": self.owner, "load": load})

    def release(self, run: Run, load: str) -> None:
        run(statement("end_job"), {"owner": self.owner, "load": load})

    def retire(self, run: Run, load: str) -> None:
        """Take charge of what was a network's load, with any nodes that were added by hand."""
        for label in self.labels:
            run(statement("adopt_nodes", label=label), {"load": load})
        self.begin(run, load)

    def step(self, load: str, work: Callable[[Run], T]) -> T:
        """Do one transaction of the job: exactly once, and only while the job is still ours."""

        def fenced(run: Run) -> T:
            claim = {"load": load, "owner": self.owner, "batches": self._batches, "change": {}}
            if not run(claim_job, claim):
                raise ServerError(
                    f"The work on {self.network!r} was interrupted and undone. Run it again."
                )
            return work(run)

        claim_job = statement("claim_job")
        result = self.connection.transact(fenced)
        self._batches += 1
        return result


@contextmanager
def running(connection: Connection, network: str, labels: Sequence[str]) -> Iterator[Job]:
    """Run a job, then delete whatever load it has charge of.

    After an interrupt the user is not kept waiting: the next job sweeps up.
    """
    job = Job(connection, network, labels)
    with connection.showing(job.owner):
        _sweep(connection, job.owner, abandoned=True)
        try:
            yield job
        except Exception:
            with suppress(ServerError):
                _sweep(connection, job.owner)
            raise
        _sweep(connection, job.owner)


def _sweep(connection: Connection, owner: str, *, abandoned: bool = False) -> None:
    """Delete the loads of this owner's jobs or, if asked, of the jobs that nobody is running."""
    # Jobs are listed first: one that starts after that is not in the list, and so is safe.
    jobs = connection.write(statement("jobs"), {"format": FORMAT})
    live = set()
    if jobs and abandoned:
        live = {record[0] for record in connection.write(render("server/live_jobs"))}
    for holder, network, load, labels in jobs:
        claim = {"load": load, "owner": holder, "batches": None, "change": {"owner": owner}}
        ours = holder not in live if abandoned else holder == owner
        if not (ours and connection.write(statement("claim_job"), claim)):
            continue
        with progress("Deleting old nodes"):
            for file in ("delete_links", "delete_nodes"):
                for label in labels:
                    connection.write_in_batches(statement(file, label=label), {"load": load})
        connection.write(statement("end_job"), {"owner": owner, "load": load})
        # Scratch copies have no name, and keep their indexes for the next one.
        if network and not connection.write(statement("in_use"), {"network": network})[0][0]:
            drop_indexes(connection, labels)
