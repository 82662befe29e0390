"""Removes a network. It is gone in one transaction, and its nodes are deleted afterwards."""

from linkpred_neo4j.connection import Run
from linkpred_neo4j.storing import jobs
from linkpred_neo4j.storing.description import labels_for
from linkpred_neo4j.storing.shelves import FileShelf, Shelf, stored_network
from linkpred_neo4j.storing.statements import statement, values

_RECORDS = ["LinkpredModel", "LinkpredDismissal", "LinkpredTrust"]


def drop(shelf: Shelf) -> None:
    """Delete a loaded network, or forget an attached graph and delete none of it."""
    if isinstance(shelf, FileShelf):
        shelf.path.unlink(missing_ok=True)
        return

    def unlist(run: Run) -> None:
        for (stored,) in run(statement("network", lock="network"), {"network": shelf.name}):
            net, _ = stored_network(stored)
            job.retire(run, str(net.load))
            run(statement("delete_records", labels=_RECORDS), values(net))
            run(statement("delete_network"), values(net))

    with jobs.running(shelf.connection, shelf.name, labels_for(shelf.name)) as job:
        shelf.connection.transact(unlist)
