"""The networks of a database: those loaded into it, and those attached to it on this client."""

import hashlib
from pathlib import Path

from linkpred_neo4j.connection import Connection
from linkpred_neo4j.errors import InputError, NotFoundError
from linkpred_neo4j.feedback import note
from linkpred_neo4j.server import home
from linkpred_neo4j.storing.description import NewerNetworkError
from linkpred_neo4j.storing.shelves import DatabaseShelf, FileShelf, Shelf, stored_network
from linkpred_neo4j.storing.statements import statement


def attached_path(connection: Connection, name: str) -> Path:
    """Give the file for an attached graph. A hash keeps any name safe on any file system."""
    return _attached_folder(connection) / f"{hashlib.sha256(name.encode()).hexdigest()[:24]}.json"


def shelves(connection: Connection) -> list[Shelf]:
    """List every network that this release can open, by name."""
    found = []
    for shelf in _entries(connection).values():
        if isinstance(shelf, Shelf):
            found.append(shelf)
        else:
            note(str(shelf))
    return found


def lookup(connection: Connection, name: str) -> Shelf | None:
    entries = _entries(connection)
    return _opened(entries[name]) if name in entries else None


def require(connection: Connection, name: str | None) -> Shelf:
    """Find the network with this name or, given none, the only one there is."""
    entries = _entries(connection)
    if name in entries or (name is None and len(entries) == 1):
        return _opened(entries[name or next(iter(entries))])
    choices = ", ".join(entries)
    if not entries:
        missing = f"There is no network {name!r}, nor any other" if name else "There is no network"
        raise NotFoundError(f"{missing} yet. Start with `load FILE`, `attach` or `demo`.")
    if name is None:
        raise InputError(f"There are several networks. Choose one with --network: {choices}.")
    raise NotFoundError(f"There is no network {name!r}. Choose from: {choices}.")


def _entries(connection: Connection) -> dict[str, Shelf | NewerNetworkError]:
    connection.database_id, loaded = connection.read(statement("catalog"))[0]
    entries: dict[str, Shelf | NewerNetworkError] = {}
    for stored in loaded:
        try:
            entries[stored["name"]] = DatabaseShelf(connection, stored_network(stored)[0])
        except NewerNetworkError as error:
            entries[error.name] = error
    for path in _attached_folder(connection).glob("*.json"):
        try:
            shelf = FileShelf(connection, path)
            entries[shelf.name] = shelf
        except NewerNetworkError as error:
            entries[error.name] = error
    return dict(sorted(entries.items()))


def _opened(entry: Shelf | NewerNetworkError) -> Shelf:
    if isinstance(entry, NewerNetworkError):
        raise entry
    return entry


def _attached_folder(connection: Connection) -> Path:
    return home() / "attached" / hashlib.sha256(connection.database_id.encode()).hexdigest()[:24]
