"""The indexes that loaded networks and their records are found by."""

from collections.abc import Iterable

from linkpred_neo4j.connection import Connection
from linkpred_neo4j.errors import ServerError
from linkpred_neo4j.storing.description import digest
from linkpred_neo4j.storing.statements import statement

_RECORDS = {
    "LinkpredNetwork": ["name"],
    "LinkpredDismissal": ["network", "node"],
    "LinkpredTrust": ["network", "node"],
}


def indexed(connection: Connection) -> set[tuple[str, ...]]:
    """Give the label and properties of each index that is ready."""
    found = connection.read(statement("indexes"))
    return {(label, *keys) for label, keys, state in found if state == "ONLINE"}


def ensure_indexes(connection: Connection, labels: Iterable[str]) -> None:
    """Index these labels by id. A schema change empties the plan cache, so none is repeated."""
    ready = indexed(connection)
    for label, keys in (_RECORDS | {label: ["id"] for label in labels}).items():
        if (label, *keys) not in ready:
            index, unique = _index_name(label), keys == ["name"]
            create = statement("create_index", index=index, label=label, keys=keys, unique=unique)
            try:
                connection.write(create)
            except ServerError:  # Another client may have been making the same one.
                connection.write(create)
            connection.write(statement("await_index"), {"name": index})


def drop_indexes(connection: Connection, labels: Iterable[str]) -> list[str]:
    """Drop the indexes of these labels, and list those that had one."""
    present = {label for label, *_ in connection.read(statement("indexes"))}
    dropped = [label for label in labels if label in present]
    for label in dropped:
        connection.write(statement("drop_index", index=_index_name(label)))
    return dropped


def _index_name(label: str) -> str:
    """Neo4j trims the name of an index, so the label itself would not keep networks apart."""
    return f"linkpred_{digest(label)}"
