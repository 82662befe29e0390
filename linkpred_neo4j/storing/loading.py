"""Writes a whole network beside the old one, then swaps the description: all or nothing."""

from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from linkpred_neo4j.connection import Connection, Run
from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.reading import Tidy
from linkpred_neo4j.storing import jobs
from linkpred_neo4j.storing.description import (
    HAS,
    MEMBER,
    SOURCE,
    TARGET,
    Description,
    Facts,
    labels_for,
    token,
)
from linkpred_neo4j.storing.indexes import ensure_indexes
from linkpred_neo4j.storing.shelves import DatabaseShelf, Edit
from linkpred_neo4j.storing.staging import LinkBatch, NodeBatch, Staged
from linkpred_neo4j.storing.statements import statement, values
from linkpred_neo4j.storing.survey import with_best_linked
from linkpred_neo4j.storing.trusts import read_trusts, stamp_trusts

# Links as `info` counts them, and whether any pair has several relationships.
_PAIRS = f"""
SELECT coalesce(sum(ways), 0), coalesce(max(relationships) > 1, false)
FROM (
    SELECT 1 + (min(source) <> max(source))::INTEGER AS ways, count(*) AS relationships
    FROM staged_links WHERE type NOT IN ('{HAS}', '{MEMBER}')
    GROUP BY least(source, target), greatest(source, target)
)
"""
_COUNTED = f"SELECT count(*) FROM staged_links WHERE type <> '{MEMBER}'"


def name_taken(name: str) -> InputError:
    return InputError(
        f"A network named {name!r} already exists, and was left as it is. Use --replace to "
        "overwrite it, --append to add to it, or --network to choose another name."
    )


def load(
    connection: Connection, tidy: Tidy, name: str, *, replace: bool, demo: bool = False
) -> DatabaseShelf:
    """Store `tidy` as the network `name`. A replacement keeps dismissals and trust."""
    with jobs.running(connection, name, labels_for(name)) as job:
        writer = Writer(job, tidy, "database")
        net, facts = writer.write()

        def swap(run: Run) -> Description:
            new = Edit(run, net.but(demo=demo), facts)
            if old := Edit.lock(run, name, reserve=True):
                if not replace or (demo and not old.net.demo):
                    raise name_taken(name)
                # Until now, nodes that were added by hand have counted as part of both loads.
                if job.retire(run, str(old.net.load)):
                    new.facts = with_best_linked(run, net, facts)
                run(statement("delete_records", labels=["LinkpredModel"]), values(net))
                stamp_trusts(run, net, read_trusts(run, name))
                new.net = new.net.but(dismissals=old.net.dismissals, trusts=old.net.trusts)
            new.save()
            job.release(run, writer.load)
            return new.net

        return DatabaseShelf(connection, job.step(writer.load, swap))


class Writer:
    """Writes the nodes and links of one load, which no network points to yet."""

    def __init__(self, job: jobs.Job, tidy: Tidy, kept: Literal["database", "memory"]) -> None:
        self.job = job
        self.load = token()
        with progress("Sorting the links"):
            self.staged = Staged(tidy)
        blank = Description(
            job.network,
            kept,
            job.labels[SOURCE],
            types=(),
            target_label=job.labels[TARGET] if tidy.two_mode else None,
            load=self.load,
            directed=tidy.directed,
            weight="weight",
        )
        self.net = self.staged.describe(blank, job.labels)
        # The internal id of the node for each tidy key.
        self.handles = np.zeros(self.staged.nodes, np.int64)

    def write(self) -> tuple[Description, Facts]:
        connection, staged = self.job.connection, self.staged
        connection.transact(partial(self.job.begin, load=self.load))
        with progress("Writing to Neo4j", staged.nodes + staged.links) as advance:
            nodes = (partial(self._create, batch) for batch in staged.node_batches())
            for written in self.job.steps(self.load, nodes):
                advance(written)
            # An index is quicker to build at once than to keep up.
            ensure_indexes(connection, self.net.all_labels)
            links = (partial(create_links, batch, self.handles) for batch in staged.link_batches())
            for written in self.job.steps(self.load, links):
                advance(written)
            net, facts = self.summarise()
            return net, with_best_linked(connection.write, net, facts)

    def summarise(self) -> tuple[Description, Facts]:
        """Give what the staged tables say of the network."""
        tidy = self.staged.tidy
        pairs, repeats = tidy.first(_PAIRS)
        counted = tidy.first(_COUNTED)[0]  # Once at each end.
        newest = tidy.first("SELECT max(time) FROM events")[0]
        facts = Facts(relationships=2 * counted, links=pairs, newest=newest)
        return self.net.but(repeats=repeats), facts

    def _create(self, nodes: NodeBatch, run: Run) -> int:
        label, any_properties = self.net.label_of(nodes.side), any(nodes.properties)
        query = statement("create_nodes", label=label, properties=any_properties)
        given: dict[str, object] = {"ids": nodes.ids, "names": nodes.names, "load": self.load}
        given["properties"] = any_properties and nodes.properties
        self.handles[nodes.keys] = run(query, given)[0][0]
        return len(nodes.ids)


def ends_of(links: LinkBatch, handles: NDArray[np.int64]) -> dict[str, list[int]]:
    """Give the parameters of `each_pair.cypher`."""
    return {"sources": handles[links.sources].tolist(), "targets": handles[links.targets].tolist()}


def create_links(links: LinkBatch, handles: NDArray[np.int64], run: Run) -> int:
    query = statement("create_links", type=links.type, keys=links.properties)
    run(query, ends_of(links, handles) | links.properties)
    return len(links.sources)
