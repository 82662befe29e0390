"""The methods that describe, change, export and remove a network."""

import math
import os
import time as wall_clock
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from linkpred_neo4j.api.base import Id, NetworkBase, Side
from linkpred_neo4j.errors import InputError, NotFoundError, ServerError
from linkpred_neo4j.feedback import note
from linkpred_neo4j.results import Fault, NetworkInfo, Rows
from linkpred_neo4j.scoring.options import PLAIN
from linkpred_neo4j.scoring.pairs import check_distinct
from linkpred_neo4j.scoring.questions import default_metric
from linkpred_neo4j.storing import changing, dropping
from linkpred_neo4j.storing.description import ATTRIBUTE, FORMAT, GROUP, LINK, Description, Facts
from linkpred_neo4j.storing.shelves import Trust
from linkpred_neo4j.storing.statements import statement, values
from linkpred_neo4j.storing.survey import survey
from linkpred_neo4j.times import format_time, parse_time

if TYPE_CHECKING:
    from linkpred_neo4j.reading.export import ExportFormat


class Keeping(NetworkBase):
    def info(self, *, rescan: bool = False) -> NetworkInfo:
        """Describe the network.

        Queries take short cuts from what the last scan found. It scans again if the number of
        relationships has changed since or, with `rescan`, after an edit that kept that number.
        """
        return self._shelf.from_one_load(partial(self._describe, rescan=rescan))

    def _describe(self, net: Description, known: Facts, *, rescan: bool) -> NetworkInfo:
        connection, facts = self._shelf.connection, known
        counting = statement("count_relationships", net)
        if rescan or connection.read(counting)[0][0] != known.relationships:
            found, facts = survey(connection, net)
            if (found, facts) != (net, known):
                with suppress(ServerError):  # A user who may only read still gets the counts.
                    self._shelf.save_survey(net, found, facts)

        def count(side: int) -> int:
            return int(connection.scan(statement("count_nodes", net, side=side), values(net))[0][0])

        sides = [count(side) for side in net.sides]
        newest = facts.newest
        return NetworkInfo(
            name=net.name,
            nodes=sum(sides),
            links=facts.links,
            kind="attached" if net.attached else "loaded",
            directed=net.directed,
            two_mode=net.two_mode,
            weighted=net.weighted,
            types=list(net.types),
            labels=net.labels,
            attributes=list(net.attributes),
            sides=sides if net.two_mode else None,
            groups=count(GROUP) if net.group_label else None,
            newest=format_time(newest, net.clock) if net.clock and newest is not None else None,
            default_metric=default_metric(net, PLAIN, self._sides(0, same_side=False)),
            models=[f"{name} (trained {model['made']})" for name, model in net.models.items()],
            unfinished_appends=list(net.unfinished_appends),
            made=net.made,
            format_version=FORMAT,
        )

    def link(
        self,
        source: Id,
        target: Id,
        *,
        type: str | None = None,
        weight: float | None = None,
        time: str | float | date | None = None,
    ) -> bool:
        """Add a link, or an event to one, and any node that is new. Say if anything was added.

        In a network with times, `time` is now unless given. An event that is already there is not
        added again.
        """
        from linkpred_neo4j.reading import limits

        shelf = changing.changeable(self._shelf)
        net, facts = shelf.read()
        ids, side = [self._id(source), self._id(target)], net.sides[-1]
        check_distinct(ids[0], ids[1], (0, side))
        if not all(0 < len(id) <= limits.ID_LENGTH for id in ids):
            raise InputError(f"An id must have 1 to {limits.ID_LENGTH:,} characters.")
        if weight is not None and not math.isfinite(weight):
            raise InputError(f"The weight must be a finite number, not {weight}.")
        if type is None and LINK not in net.types:
            if net.types[1:]:
                raise InputError(f"Say which type of link with --type: {', '.join(net.types)}.")
            type = net.types[0]
        event = _event_time(net, time, facts.newest), 1.0 if weight is None else float(weight)
        kind = None if type is None else self._id(type)
        added, new = changing.link(shelf, ids[0], ids[1], kind, event, weighed=weight is not None)
        for id in new:
            note(f"Created the new node {id!r}.")
        return added

    def unlink(self, source: Id, target: Id, *, type: str | None = None) -> None:
        """Remove a link with all its events, or only its part of one `type`. The nodes stay."""
        shelf = changing.changeable(self._shelf)
        first, second = self._pair(source, target, "source")
        type = None if type is None else self._id(type)
        if type is not None and type not in shelf.net.types:
            choices = ", ".join(shelf.net.types)
            raise NotFoundError(f"There is no link type {type!r}. Choose from: {choices}.")
        if not changing.unlink(shelf, first.id, second.id, type):
            ends = ("from", "to") if shelf.net.directed else ("between", "and")
            raise NotFoundError(
                f"There is no {type + ' ' if type else ''}link {ends[0]} {first.id!r} {ends[1]} "
                f"{second.id!r}. Nothing was changed."
            )

    def dismiss(
        self, source: Id, target: Id, *, same_side: bool = False, side: Side | None = None
    ) -> None:
        """Never suggest these two to each other again, even after an append or a replace."""
        first, second = self._pair(source, target, side, same_side)
        self._shelf.dismiss(first.side, first.id, second.side, second.id)

    def trust(self, node: Id, weight: float, *, side: Side | None = None) -> None:
        """Make a node count for `weight`, from 0 to 1, in every metric. 1 undoes it.

        An attribute is named as `explain` shows it, such as `city=Oslo`.
        """
        if not 0 <= weight <= 1:
            raise InputError(f"Trust must be from 0 to 1, not {weight}.")
        id = self._id(node)
        try:
            found = self._node(id, side)
        except NotFoundError:
            if id.partition("=")[0] not in self._shelf.net.attributes:
                raise
            found = self._scorer.find([id], ATTRIBUTE)[id]
        self._shelf.set_trusts([Trust(found.side, id, float(weight), "user")])

    def audit(self, *, apply: bool = False) -> Rows[Fault]:
        """List duplicate, inactive and bot-like nodes.

        With `apply`, lower their trust, and restore that of nodes which an earlier audit flagged
        and this one does not. A trust that you set is never overwritten.
        """
        from linkpred_neo4j.auditing import find_faults
        from linkpred_neo4j.storing.copying import copy_out

        with copy_out(self._shelf, properties=False) as tidy:
            findings = find_faults(tidy)
            names = {(side, id): name for side, id, name in tidy.rows(_NAMES)}
        if apply:
            cleared = [one._replace(weight=1.0) for one in self._shelf.trusts()]
            trusts = {one[:2]: one for one in cleared if one.set_by == "audit"}
            for one in findings:
                side = ATTRIBUTE if one.key is None else one.side
                trusts[side, one.node] = Trust(side, one.node, one.trust, "audit")
            self._shelf.set_trusts(list(trusts.values()))
        rows = (
            Fault(
                *(one.node, one.kind, one.reason, one.other),
                node_name=names.get((one.side, one.node)),
                other_name=names.get((one.side, one.other)),
            )
            for one in findings
        )
        caption = "" if findings else "Found no duplicate, inactive or bot-like node."
        if findings and apply:
            caption = (
                "These now count for less, unless you set their trust. `trust NODE 1` undoes it."
            )
        return Rows(Fault, rows, named=self.named, caption=caption)

    def export(
        self,
        output: str | os.PathLike[str] = "-",
        *,
        format: "ExportFormat | None" = None,
        lossless: bool | None = None,
    ) -> None:
        """Write the network to a file, or to `-`, in `format` or else that of its extension.

        The format `linkpred` is lossless: it loads back to the same network.
        """
        from linkpred_neo4j.reading.export import export_format, write_network
        from linkpred_neo4j.storing.copying import copy_out

        path = Path(output).expanduser()
        format = export_format(path, format, lossless)
        with copy_out(self._shelf) as tidy:
            self._scorer.check_unique(list(tidy.rows(_REPEATED_IDS)))
            write_network(tidy, path, format=format)

    def drop(self) -> None:
        """Delete a loaded network, or forget an attached graph and delete none of it."""
        dropping.drop(self._shelf)


_NAMES = "SELECT side, id, coalesce(name, id) FROM nodes"
_REPEATED_IDS = "SELECT id FROM nodes QUALIFY count(*) OVER (PARTITION BY side, id) > 1"


def _event_time(
    net: Description, time: str | float | date | None, newest: float | None
) -> float | None:
    if not net.clock:
        if time is not None:
            raise InputError(f"The network {net.name!r} has no times, so --time cannot be kept.")
        return None
    if time is not None:
        return parse_time(time, net.clock)
    if net.clock == "plain":
        return newest or 0.0
    return float(date.today().year if net.clock == "years" else int(wall_clock.time()))
