"""Removes a network. It is gone in one transaction, and its nodes are deleted afterwards."""

from linkpred_neo4j.connection import Run
from linkpred_neo4j.storing import jobs
from linkpred_neo4j.storing.description import labels_for
from linkpred_neo4j.storing.shelves import Edit, FileShelf, Shelf
from linkpred_neo4j.storing.statements import statement, values

_RECORDS = ["LinkpredModel", "LinkpredDismissal", "LinkpredTrust"]


def drop(shelf: Shelf) -> None:
    """Delete a loaded network, or forget an attached graph and delete none of it."""
    if isinstance(shelf, FileShelf):
        shelf.forget()
        return

    def unlist(run: Run) -> None:
        if old := Edit.lock(run, shelf.name):
            job.retire(run, str(old.net.load))
            run(statement("delete_records", labels=_RECORDS), values(old.net))
            run(statement("delete_network"), values(old.net))

    with jobs.running(shelf.connection, shelf.name, labels_for(shelf.name)) as job:
        shelf.connection.transact(unlist)
