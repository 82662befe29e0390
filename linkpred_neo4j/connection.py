"""Runs queries on one Neo4j database, and turns the driver's failures into clear errors."""

import os
import re
import socket
import threading
from asyncio import CancelledError
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from linkpred_neo4j.errors import InputError, ServerError
from linkpred_neo4j.templates import render

T = TypeVar("T")
U = TypeVar("U")
Parameters = Mapping[str, Any]
Run = Callable[..., list[neo4j.Record]]

DEFAULT_TIMEOUT = 300.0
_CONNECT_SECONDS = 3.5
_LOGIN_SECONDS = 20.0
_RETRY_SECONDS = 3.0
_LOST = (exceptions.ServiceUnavailable, exceptions.SessionExpired)
_FAILURES = (exceptions.GqlError, OSError)

# What to say for each pattern of Neo4j's status code.
_REFUSALS = {
    "Unauthorized|AuthenticationRateLimit": "Neo4j at {address} refused the login. "
    "Check the user (--user or NEO4J_USERNAME) and NEO4J_PASSWORD.",
    "DatabaseNotFound": "Neo4j at {address} has no database {database!r}. "
    "Choose one with --database or NEO4J_DATABASE, or name none to use the server's default.",
    "Forbidden|ReadOnly": "Neo4j at {address} does not allow this: {said}\n"
    "Loading and changing a network need write access; `attach` needs only read access.",
    "TransactionTimedOut": "The query was stopped at its time limit of {limit:g} s. "
    "Raise it with --timeout, or ask for less with --max-degree or --max-length.",
    "Memory": "Neo4j ran out of memory. Give it a larger heap (LINKPRED_HEAP for the local "
    "server), or skip hubs with --max-degree.",
    r"DatabaseError\.Transaction|DatabaseUnavailable": "Neo4j at {address} cannot use its "
    "database: {said}\nCheck that its disk has room, then restart it.",
}


def open_driver(uri: str, auth: Any) -> neo4j.Driver:
    """Make a driver that gives up on a silent server within seconds."""
    try:
        _ = urlsplit(uri).port  # The driver takes any word for a port, even a misplaced password.
        return neo4j.GraphDatabase.driver(
            uri,
            auth=auth,
            connection_timeout=_CONNECT_SECONDS,
            connection_acquisition_timeout=_LOGIN_SECONDS,
        )
    except (exceptions.ConfigurationError, ValueError):
        # Neither the address nor the driver's message is repeated: either may hold a password.
        raise InputError(
            "The URI must look like bolt://HOST:PORT or neo4j+s://HOST, with no user or password "
            "in it. Those go in NEO4J_USERNAME and NEO4J_PASSWORD."
        ) from None


class Connection:
    """One database, safe to share between threads. Reads are sent as reads, and see its writes."""

    def __init__(
        self,
        driver: neo4j.Driver,
        *,
        owned: bool,
        database: str | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self.driver = driver
        self.database = database
        self.timeout = timeout
        # Known unless the driver is the user's own; the second only for the local server.
        self.uri: str | None = None
        self.local_browser: str | None = None
        # The login that goes with `uri`, for other processes that must connect.
        self.auth: Any = None
        self._owned = owned
        self._answered = False
        self._bookmarks = driver.execute_query_bookmark_manager
        # Opening a session costs as much as a small query, so idle ones are kept.
        self._idle: list[neo4j.Session] = []
        self._thread = threading.local()
        self._stops: set[Callable[[], None]] = set()

    def close(self) -> None:
        # Workers that a caller has walked away from would hang on a socket closed under them.
        for stop in list(self._stops):
            stop()
        while self._idle:
            self._idle.pop().close()
        if self._owned:
            self.driver.close()

    def read(self, text: str, parameters: Parameters | None = None) -> list[neo4j.Record]:
        """Run a query in one round trip, within the time limit."""
        query = neo4j.Query(text, self._tags(), self.timeout)
        with self._explained():
            try:
                return self._read(query, parameters)
            except _LOST as error:
                # A pooled connection may have died while it was idle.
                if "defunct" not in str(error):
                    raise
                return self._read(query, parameters)

    def stream(self, text: str, parameters: Parameters | None = None) -> Iterator[neo4j.Record]:
        """Read a pass over a whole network, which has no time limit."""
        with self._explained(), self._session(neo4j.READ_ACCESS, fetch_size=1000) as session:
            yield from session.run(neo4j.Query(text, self._tags(), 0), dict(parameters or {}))

    def scan(self, text: str, parameters: Parameters | None = None) -> list[neo4j.Record]:
        return list(self.stream(text, parameters))

    def write(self, text: str, parameters: Parameters | None = None) -> list[neo4j.Record]:
        return self.transact(lambda run: run(text, parameters))

    def transact(self, work: Callable[[Run], T]) -> T:
        """Do `work` in one write transaction, again if it meets a deadlock."""

        @neo4j.unit_of_work(self._tags(), 0)
        def attempt(transaction: neo4j.ManagedTransaction) -> T:
            return work(lambda text, values=None: list(transaction.run(text, values)))

        with self._explained(), self._session(neo4j.WRITE_ACCESS) as session:
            return session.execute_write(attempt)

    @contextmanager
    def showing(self, job: str) -> Iterator[None]:
        """Keep a transaction open that names `job`. It ends with the client, however that ends."""
        with self._session(neo4j.WRITE_ACCESS) as session:
            with self._explained():
                session.begin_transaction({"linkpredJob": job}, 0)
            yield

    def each(self, work: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
        """Do `work` on as many items at once as the server has cores for, and yield in order."""
        tag = os.urandom(8).hex()
        pending: deque[Future[U]] = deque()
        workers = self._cores + 1
        pool = ThreadPoolExecutor(workers, initializer=lambda: setattr(self._thread, "tag", tag))

        def stop() -> None:
            pool.shutdown(wait=False, cancel_futures=True)
            # A worker may start another query after its first one has been ended.
            while busy := [future for future in pending if not future.done()]:
                self._terminate(tag)
                wait(busy, timeout=0.2)
            pool.shutdown()

        self._stops.add(stop)
        try:
            for item in items:
                pending.append(pool.submit(work, item))
                if len(pending) > 4 * workers:
                    yield pending[0].result()
                    pending.popleft()
            while pending:
                yield pending[0].result()
                pending.popleft()
        finally:
            stop()
            self._stops.discard(stop)

    @cached_property
    def database_id(self) -> str:
        return str(self.read(render("server/database_id"))[0][0])

    @cached_property
    def _cores(self) -> int:
        with suppress(ServerError, IndexError, TypeError):  # Not every server shows its hardware.
            return min(int(self.read(render("server/cores"))[0][0]), 48)
        return 4

    def _read(self, query: neo4j.Query, parameters: Any) -> list[neo4j.Record]:
        try:
            session = self._idle.pop()
        except IndexError:
            session = self._open(neo4j.READ_ACCESS)
        try:
            records = list(session.run(query, parameters))
        except BaseException:
            _hang_up(session)
            raise
        self._idle.append(session)
        self._answered = True
        return records

    def _open(self, mode: str, fetch_size: int = -1) -> neo4j.Session:
        return self.driver.session(
            database=self.database,
            default_access_mode=mode,
            bookmark_manager=self._bookmarks,
            fetch_size=fetch_size,
            max_transaction_retry_time=_RETRY_SECONDS,
            initial_retry_delay=0.05,
            notifications_min_severity="OFF",
        )

    @contextmanager
    def _session(self, mode: str, fetch_size: int = -1) -> Iterator[neo4j.Session]:
        session = self._open(mode, fetch_size)
        try:
            yield session
        except BaseException:
            _hang_up(session)
            raise
        with suppress(*_FAILURES):
            session.close()

    def _tags(self) -> dict[str, str]:
        """Name the transactions of `each`, so that an interrupt can end just those."""
        return {"linkpred": getattr(self._thread, "tag", "")}

    def _terminate(self, tag: str) -> None:
        with suppress(*_FAILURES), self._session(neo4j.READ_ACCESS) as session:
            session.run(render("server/terminate"), tag=tag).consume()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeEncodeError as error:
            raise InputError(f"{error.object[:80]!r} is not valid Unicode. Correct it.") from error
        except _FAILURES as error:
            raise ServerError(self._explain(error)) from error

    def _explain(self, error: Exception) -> str:
        address = _address_of(self.driver)
        if isinstance(error, exceptions.Neo4jError):
            advice = (text for mark, text in _REFUSALS.items() if re.search(mark, str(error.code)))
            return next(advice, "Neo4j at {address} failed the query: {said}").format(
                address=address, database=self.database, limit=self.timeout, said=error.message
            )
        if not isinstance(error, (*_LOST, exceptions.ConnectionAcquisitionTimeoutError, OSError)):
            return f"The Neo4j driver failed: {error}"
        if self._answered:
            return (
                f"The connection to Neo4j at {address} was lost. If it has stopped, its log says "
                "why. Once it is running, run the command again."
            )
        if not _listens(address):
            return f"Nothing answers at {address}. Check that Neo4j is running, and the URI."
        if isinstance(self.driver, neo4j.Neo4jDriver):
            return (
                f"Something answers at {address}, but routing failed: Neo4j may advertise an "
                "address that cannot be reached from here. Try bolt:// in place of neo4j://, and "
                "check whether it needs encryption (+s, or +ssc for a self-signed certificate)."
            )
        return (
            f"The connection to {address} failed. Check that this is Neo4j's Bolt port, and "
            "whether it needs encryption (bolt+s://, or bolt+ssc:// for a self-signed "
            f"certificate). The driver said: {str(error).splitlines()[-1]}"
        )


def _hang_up(session: neo4j.Session) -> None:
    """Drop a session's connection, which also ends its query on the server.

    `close` would wait for the answer. The driver hangs up only when it is told of a cancellation.
    """
    session.__exit__(CancelledError, None, None)  # type: ignore[no-untyped-call]


def _address_of(driver: Any) -> neo4j.Address:
    first: neo4j.Address = getattr(driver, "address", None) or driver.initial_addresses[0]
    return first


def _listens(address: neo4j.Address) -> bool:
    try:
        socket.create_connection((address.host, address.port_number), timeout=1).close()
    except (OSError, ValueError):
        return False
    return True
