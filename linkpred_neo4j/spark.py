"""Suggestions and scores as Spark DataFrames. Executors ask Neo4j about their own partitions.

It needs the extra `spark`. `Database.load` takes a Spark DataFrame as it is.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from linkpred_neo4j import api
from linkpred_neo4j.api import Database, Network
from linkpred_neo4j.errors import InputError
from linkpred_neo4j.results import Rows, Score, Suggestion, columns_of
from linkpred_neo4j.storing.shelves import FileShelf

try:
    import pyarrow
    from pyspark.sql import DataFrame, SparkSession
    from pyspark.sql.pandas.types import to_arrow_schema
except ImportError as error:
    raise ImportError("Spark is an extra: pip install 'linkpred-neo4j[spark]'") from error

Connect = Callable[[], Database]
Ask = Callable[[Network, list[tuple[str, ...]]], Rows[Any]]

TASKS = 32
_TYPES = {"rank": "long", "score": "double", "via": "array<string>", "via_names": "array<string>"}


def suggest(
    network: Network,
    nodes: DataFrame | None = None,
    *,
    connect: Connect | None = None,
    **options: Any,
) -> DataFrame:
    """Give the rows of `Network.suggest`, whose options it takes.

    Args:
        nodes: Its first column holds the ids. By default, every node.
        connect: Opens the database on an executor. By default, as `network` was opened.
    """
    if refused := options.keys() & {"all", "best", "store"}:
        raise InputError(f"Spark takes no {refused.pop()}. Use Network.suggest for that.")
    if nodes is not None:
        # Spark sizes tasks by their bytes, and would merge even a long list of ids into one.
        nodes = _ids(nodes, "node").distinct().repartition(TASKS)
    else:
        options["side"] = options.get("side") or "source"
        ids = network._scorer.everyone(network._side(options["side"]) or 0)
        nodes = SparkSession.active().createDataFrame([(id,) for id in ids], "node string")

    def ask(network: Network, rows: list[tuple[str, ...]]) -> Rows[Suggestion]:
        return network.suggest([id for (id,) in rows], **options)

    return _mapped(network, connect, nodes, ask, Suggestion)


def score(
    network: Network, pairs: DataFrame, *, connect: Connect | None = None, **options: Any
) -> DataFrame:
    """Give the rows of `Network.score` for the pairs in the first two columns."""

    def ask(network: Network, rows: list[tuple[str, ...]]) -> Rows[Score]:
        return network.score(pairs=rows, header=False, **options)

    # Pairs that share their source share one pass over its neighbourhood.
    ordered = _ids(pairs, "source", "target").sortWithinPartitions("source")
    return _mapped(network, connect, ordered, ask, Score)


@dataclass(frozen=True, repr=False)
class _Remote:
    """What an executor needs to open a network. It travels inside the task, and is never shown."""

    connect: Connect
    name: str
    # An attached graph is described in a file, which an executor's machine does not have.
    description: bytes | None

    @classmethod
    def of(cls, network: Network, connect: Connect | None) -> "_Remote":
        shelf = network._shelf
        own = shelf.connection
        if not (connect or own.uri):
            raise InputError(
                "Executors cannot share your own driver. "
                "Give connect=, a function that opens the database."
            )
        same = partial(
            api.connect, own.uri, auth=own.auth, database=own.database, timeout=own.timeout
        )
        description = shelf.path.read_bytes() if isinstance(shelf, FileShelf) else None
        return cls(connect or same, network.name, description)

    @contextmanager
    def opened(self) -> Iterator[Network]:
        with self.connect() as db, TemporaryDirectory() as folder:
            if self.description is None:
                yield db.network(self.name)
            else:
                path = Path(folder, "network.json")
                path.write_bytes(self.description)
                yield Network(FileShelf(db.connection, path))


def _ids(frame: DataFrame, *names: str) -> DataFrame:
    """Take the first columns as text, without the rows that have a gap."""
    if len(frame.columns) < len(names):
        raise InputError(f"The DataFrame needs a column for each of: {', '.join(names)}.")
    frame = frame.toDF(*(f"c{number}" for number in range(len(frame.columns))))
    columns = (frame[place].cast("string").alias(name) for place, name in enumerate(names))
    return frame.select(*columns).dropna()


def _mapped(
    network: Network, connect: Connect | None, ids: DataFrame, ask: Ask, kind: type
) -> DataFrame:
    remote = _Remote.of(network, connect)
    # A wrong option fails here, and not in every task.
    if first := ids.first():
        ask(network, [tuple(first)])
    columns = columns_of(kind, named=network.named)
    fields = ", ".join(f"{column} {_TYPES.get(column, 'string')}" for column in columns)
    schema = ids.sparkSession.createDataFrame([], fields).schema
    arrow_schema = to_arrow_schema(schema)

    def linkpred(batches: Iterable[Any]) -> Iterator[Any]:
        with remote.opened() as opened:
            for batch in filter(len, batches):
                rows = ask(opened, list(zip(*batch.to_pydict().values(), strict=True)))
                yield pyarrow.RecordBatch.from_pylist(rows.to_dicts(), arrow_schema)

    return ids.mapInArrow(linkpred, schema)
