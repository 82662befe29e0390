"""Work in progress on the nodes of one load, and the sweeping of work that was cut short.

A job record says "the nodes of this load belong to no network". It exists while they are being
written, and again while they are being deleted. Its client holds a transaction open, so any other
client can tell a job that is running from one whose client has gone.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from threading import Event
from typing import TypeVar

from linkpred_neo4j.connection import Connection, Run
from linkpred_neo4j.errors import ServerError
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.storing.description import FORMAT, token
from linkpred_neo4j.storing.indexes import drop_indexes, ensure_indexes
from linkpred_neo4j.storing.statements import statement
from linkpred_neo4j.templates import render

T = TypeVar("T")

# The most that one transaction deletes.
NODES_AT_ONCE = 5_000
LINKS_AT_ONCE = 25_000


class _OutOfTurnError(Exception):
    """A step was ready before the one ahead of it had been stored."""


class Job:
    def __init__(self, connection: Connection, network: str, labels: Sequence[str]) -> None:
        self.connection = connection
        self.network = network
        self.labels = list(labels)
        self.owner = token()
        self._steps = Counter[str]()

    def begin(self, run: Run, load: str) -> None:
        """Take charge of a load's nodes. They are deleted unless `release` is called."""
        record = {"format": FORMAT, "network": self.network, "labels": self.labels}
        run(statement("start_job"), record | {"owner": self.owner, "load": load})

    def release(self, run: Run, load: str) -> None:
        run(statement("end_job"), {"owner": self.owner, "load": load})

    def retire(self, run: Run, load: str) -> int:
        """Take charge of what was a network's load. Count the nodes that were added by hand."""
        self.begin(run, load)
        return int(run(statement("adopt_nodes", labels=self.labels), {"load": load})[0][0])

    def step(self, load: str, work: Callable[[Run], T]) -> T:
        """Do one transaction of the job: exactly once, and only while the job is still ours."""
        result = self._step(load, self._steps[load], work)
        self._steps[load] += 1
        return result

    def steps(self, load: str, works: Iterable[Callable[[Run], T]]) -> Iterator[T]:
        """Do steps in order, each while the one before it commits, which takes longer.

        Two that ran or committed side by side would mix their records on disk, and deadlock.
        """
        earlier: Future[T] | None = None
        committing = Event()
        with ThreadPoolExecutor(2) as pool:
            for work in works:
                if earlier:
                    committing.wait()
                number, committing = self._steps[load], Event()
                later = pool.submit(self._step_early, load, number, work, earlier, committing)
                self._steps[load] += 1
                if earlier:
                    yield earlier.result()
                earlier = later
            if earlier:
                yield earlier.result()

    def sweep(self, *, abandoned: bool = False) -> set[str]:
        """Delete this job's loads or, if asked, those of jobs that nobody is running.

        Give the names of the networks that they were for.
        """
        write, swept = self.connection.write, set()
        # Jobs are listed first: one that starts after that is not in the list, and so is safe.
        records = write(statement("jobs"), {"format": FORMAT})
        live = (
            {row[0] for row in write(render("server/live_jobs"))} if records and abandoned else ()
        )
        for holder, network, load, labels in records:
            ours = holder not in live if abandoned else holder == self.owner
            if ours and self._claim(write, load, holder):
                _delete_load(self.connection, load, labels)
                # Scratch copies have no name, and keep their indexes for the next one.
                if network:
                    _drop_unused_indexes(self.connection, network, load, labels)
                self.release(write, load)
                swept.add(network)
        return swept

    def _step(self, load: str, number: int, work: Callable[[Run], T]) -> T:
        def fenced(run: Run) -> T:
            if not self._claim(run, load, self.owner, number):
                raise ServerError(
                    f"The work on {self.network!r} was interrupted and undone. Run it again."
                )
            return work(run)

        return self.connection.transact(fenced)

    def _step_early(
        self,
        load: str,
        number: int,
        work: Callable[[Run], T],
        earlier: Future[T] | None,
        committing: Event,
    ) -> T:
        """Do a step whose claim comes last, and waits for the `earlier` step's lock.

        As that wait is on the server, Neo4j can break any deadlock. If the earlier step then has
        to be done again, this one is undone, and follows it.
        """

        def fenced(run: Run) -> T:
            result = work(run)
            if not self._claim(run, load, self.owner, number):
                raise _OutOfTurnError
            committing.set()
            return result

        try:
            return self.connection.transact(fenced)
        except _OutOfTurnError:
            if earlier:
                earlier.result()
            return self._step(load, number, work)
        finally:
            committing.set()

    def _claim(self, run: Run, load: str, holder: str, steps: int | None = None) -> bool:
        claim = {"load": load, "holder": holder, "owner": self.owner, "steps": steps}
        return bool(run(statement("claim_job"), claim))


@contextmanager
def running(connection: Connection, network: str, labels: Sequence[str]) -> Iterator[Job]:
    """Run a job, then delete whatever load it has charge of.

    After an interrupt the user is not kept waiting: the next job sweeps up.
    """
    job = Job(connection, network, labels)
    with connection.showing(job.owner):
        job.sweep(abandoned=True)
        try:
            yield job
        except Exception:
            with suppress(ServerError):
                job.sweep()
            raise
        job.sweep()


def sweep(connection: Connection) -> set[str]:
    """Delete what jobs that were cut short have left, and name the networks that it was for."""
    if not connection.read(statement("jobs"), {"format": FORMAT}):
        return set()
    job = Job(connection, "", [])
    with connection.showing(job.owner):
        return job.sweep(abandoned=True)


def _delete_load(connection: Connection, load: str, labels: list[str]) -> None:
    def delete_some(handles: list[int], run: Run) -> bool:
        given = {"load": load, "handles": handles, "most": LINKS_AT_ONCE}
        if run(statement("delete_links"), given)[0][0] == LINKS_AT_ONCE:
            return False
        run(statement("delete_nodes"), given)
        return True

    nodes = connection.stream(statement("nodes_of_load", labels=labels), {"load": load})
    with progress("Deleting old nodes"):
        while handles := [record[0] for record in islice(nodes, NODES_AT_ONCE)]:
            while not connection.transact(partial(delete_some, handles)):
                pass


def _drop_unused_indexes(
    connection: Connection, network: str, load: str, labels: list[str]
) -> None:
    def in_use() -> bool:
        return bool(connection.write(statement("in_use"), {"network": network, "load": load})[0][0])

    if not in_use():
        dropped = drop_indexes(connection, labels)
        # A load of the same name that began just now may have seen them, and made none.
        if in_use():
            ensure_indexes(connection, dropped)
