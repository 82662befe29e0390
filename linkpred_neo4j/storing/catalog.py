"""The networks of a database: those loaded into it, and those attached to it on this client."""

from pathlib import Path

from linkpred_neo4j.connection import Connection
from linkpred_neo4j.errors import InputError, NotFoundError
from linkpred_neo4j.feedback import note
from linkpred_neo4j.server import home
from linkpred_neo4j.storing.description import NewerNetworkError, digest
from linkpred_neo4j.storing.shelves import DatabaseShelf, FileShelf, Shelf
from linkpred_neo4j.storing.shelves.database import stored_network
from linkpred_neo4j.storing.statements import statement

Entry = Shelf | NewerNetworkError


def attached_path(connection: Connection, name: str) -> Path:
    return _attached_folder(connection) / f"{digest(name)}.json"


def shelves(connection: Connection) -> list[Shelf]:
    """List every network that this release can open, by name."""
    found = []
    for entry in _entries(connection).values():
        if isinstance(entry, Shelf):
            found.append(entry)
        else:
            note(str(entry))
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


def _entries(connection: Connection) -> dict[str, Entry]:
    connection.database_id, loaded = connection.read(statement("catalog"))[0]
    entries: list[Entry] = []
    for stored in loaded:
        try:
            entries.append(DatabaseShelf(connection, stored_network(stored)[0]))
        except NewerNetworkError as error:
            entries.append(error)
    for path in _attached_folder(connection).glob("*.json"):
        try:
            entries.append(FileShelf(connection, path))
        except NewerNetworkError as error:
            entries.append(error)
        except InputError as error:  # One damaged file must not bar the other networks.
            note(str(error))
        except FileNotFoundError:  # It has just been dropped.
            pass
    return {entry.name: entry for entry in sorted(entries, key=lambda entry: entry.name)}


def _opened(entry: Entry) -> Shelf:
    if isinstance(entry, NewerNetworkError):
        raise entry
    return entry


def _attached_folder(connection: Connection) -> Path:
    return home() / "attached" / digest(connection.database_id)
