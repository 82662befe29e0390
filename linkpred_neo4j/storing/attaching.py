"""Describes a graph that is already in Neo4j. Nothing here writes to the database."""

import math
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from neo4j.exceptions import ClientError

from linkpred_neo4j.connection import Connection
from linkpred_neo4j.errors import InputError, NotFoundError, ServerError
from linkpred_neo4j.feedback import note
from linkpred_neo4j.results import Proposal
from linkpred_neo4j.storing.catalog import attached_path
from linkpred_neo4j.storing.description import LONGEST_NAME, OWN_TYPES, Description
from linkpred_neo4j.storing.indexes import indexed
from linkpred_neo4j.storing.shelves import FileShelf
from linkpred_neo4j.storing.statements import statement
from linkpred_neo4j.storing.survey import newest, survey
from linkpred_neo4j.templates import name as quoted
from linkpred_neo4j.times import clock_of

_LIKELY_KEYS = ("id", "uuid", "name", "title")


def propose(connection: Connection, server: Sequence[str]) -> list[Proposal]:
    """List the user's own kinds of link, the commonest first.

    Each command ends with the `server` options, and names a network of its own.
    """
    indexes, kinds = indexed(connection), []
    for type in set(connection.read(statement("tokens"))[0]["types"]) - set(OWN_TYPES):
        for label, target in connection.read(statement("overview", type=type)):
            if not (_is_ours(label) or _is_ours(target)):
                query = statement("count_at_ends", label=label, type=type, target_label=target)
                kinds.append((-min(connection.read(query)[0]), label, type, target))
    labels = {end for _, label, _, target in kinds for end in (label, target)}
    keys = {one: _likely_key(one, _properties(connection, one), indexes) for one in labels}
    proposals, named = [], set()
    for rank, label, type, target in sorted(kinds):
        words = ["--label", label, "--key", keys[label], "--type", type]
        if target != label:
            words += ["--target-label", target, "--target-key", keys[target]]
        if label in named:
            words += ["--network", f"{label}-{type}-{target}"[:LONGEST_NAME]]
        named.add(label)
        command = shlex.join(["linkpred-neo4j", "attach", *words, *server])
        proposals.append(Proposal(label, type, target, -rank, command))
    return proposals


def attach(
    connection: Connection,
    name: str,
    *,
    label: str,
    key: str | None,
    types: Sequence[str],
    target_label: str | None,
    target_key: str | None,
    weight: str | None,
    time: str | None,
    directed: bool,
) -> FileShelf:
    """Check that the graph is as described, scan it once, and keep the description."""
    if target_key and not target_label:
        raise InputError("--target-key is for a two-mode graph. Give --target-label too.")
    if target_label == label:
        target_label = None
    labels, known_types = connection.read(statement("tokens"))[0]
    for given in filter(None, (label, target_label)):
        _require("label", given, [one for one in labels if not _is_ours(one)])
    for given in types:
        _require("relationship type", given, [one for one in known_types if one not in OWN_TYPES])
    indexes = indexed(connection)
    properties = _properties(connection, label)
    key = _checked_key(connection, label, key, properties, indexes)
    if target_label:
        more = _properties(connection, target_label)
        target_key = target_key or (key if key in more else None)
        target_key = _checked_key(connection, target_label, target_key, more, indexes)
        properties |= more
    net = Description(
        name,
        "client",
        label,
        tuple(dict.fromkeys(types)) or _types_between(connection, label, target_label or label),
        key,
        target_label,
        target_key or key,
        directed=directed and not target_label,
        named="name" in properties and {key, target_key or key} != {"name"},
        properties=tuple(sorted(properties)),
        weighted=bool(weight),
        weight=weight,
        time=time,
    )
    if weight:
        _values_of(connection, net, weight, {"number"}, "numbers")
    if time:
        kinds = {"number", "temporal", "text"}
        kind, *span = _values_of(connection, net, time, kinds, "dates, numbers or ISO 8601 text")
        clock, divisor = clock_of(*span) if kind == "number" else ("calendar", 1)
        net = net.but(time_kind=kind, clock=clock, time_divisor=float(divisor))
        if kind == "text":
            _check_dates(connection, net)
    return FileShelf.create(connection, attached_path(connection, name), *survey(connection, net))


def _require(what: str, given: str, choices: Sequence[str]) -> None:
    if given not in choices:
        listed = ", ".join(sorted(choices)[:30]) or "none"
        raise NotFoundError(f"The database has no {what} {given!r}. It has: {listed}.")


def _is_ours(label: str) -> bool:
    return label.startswith("Linkpred")


def _likely_key(label: str, properties: Mapping[str, float], indexes: set[tuple[str, ...]]) -> str:
    """Prefer a property that tells the nodes apart, then one with an index, then a usual name."""

    def likelihood(key: str) -> tuple[float, ...]:
        names = (key.lower() == likely for likely in _LIKELY_KEYS)
        distinct, index = properties[key] > 0.9, (label, key) in indexes
        return distinct, index, next(names), key.lower().endswith("id"), *names, properties[key]

    return max(filter(properties.get, properties), key=likelihood, default="id")


def _properties(connection: Connection, label: str) -> dict[str, float]:
    """Give each property of a sample of nodes, with its distinct ids as a share of those nodes."""
    found = connection.read(statement("node_properties", label=label))
    return {row["key"]: row["distinctness"] for row in found}


def _checked_key(
    connection: Connection,
    label: str,
    key: str | None,
    properties: Mapping[str, float],
    indexes: set[tuple[str, ...]],
) -> str:
    if key is None:
        key = _likely_key(label, properties, indexes)
        note(f"Using {key!r} as the key of {label} nodes. Choose another with --key.")
    ((keyed, keyless, repeated),) = connection.stream(statement("check_key", label=label, key=key))
    if not keyed:
        raise InputError(
            f"No {label} node has text or an integer in the property {key!r}. "
            f"Choose a key from: {', '.join(properties) or 'none; they have no properties'}."
        )
    if keyless:
        note(f"{keyless:,} {label} nodes have no text or integer {key!r} to be asked about by.")
    node = f"FOR (n:{quoted(label)})"
    if repeated is not None:
        note(
            f"The key {key!r} is not unique: several {label} nodes have {repeated!r}, so they "
            "cannot be asked about. Choose another --key, or merge them and run: "
            f"CREATE CONSTRAINT {node} REQUIRE n.{quoted(key)} IS UNIQUE"
        )
    if (label, key) not in indexes:
        note(
            f"The key {key!r} has no index, so every lookup scans all {label} nodes. "
            f"To mend that, run: CREATE INDEX {node} ON (n.{quoted(key)})"
        )
    return key


def _types_between(connection: Connection, label: str, target_label: str) -> tuple[str, ...]:
    found = connection.stream(statement("types_between", label=label, target_label=target_label))
    types = tuple(sorted({record[0] for record in found} - set(OWN_TYPES)))
    if not types:
        raise InputError(
            f"No relationship joins {label} to {target_label} nodes. "
            "Run `attach` with no options to see what the database holds."
        )
    note(f"Using the relationship types {', '.join(types)}. Choose fewer with --type.")
    return types


def _check_dates(connection: Connection, net: Description) -> None:
    """Only Neo4j can tell whether it reads text that looks like a date."""
    try:
        newest(connection.scan, net)
    except ServerError as error:
        if not isinstance(error.__cause__, ClientError):
            raise
        raise InputError(
            f"The property {net.time!r} must hold dates, but Neo4j cannot read one of them: "
            f"{error.__cause__.message}"
        ) from error


def _values_of(
    connection: Connection, net: Description, property: str, allowed: set[str], wanted: str
) -> list[Any]:
    """Give the one kind of value that a relationship property holds, and its range."""
    kinds = connection.scan(statement("link_property", net, property=property))
    if not kinds:
        raise InputError(f"No {' or '.join(net.types)} relationship has the property {property!r}.")
    if len(kinds) > 1 or kinds[0][0] not in allowed:
        examples = " and ".join(repr(kind[1]) for kind in kinds)
        raise InputError(
            f"The property {property!r} must hold {wanted}, all of one kind, but holds {examples}."
        )
    if kinds[0][0] == "number" and not all(map(math.isfinite, kinds[0][1:3])):
        raise InputError(f"The property {property!r} holds NaN or Infinity. Correct it in Neo4j.")
    return list(kinds[0])
