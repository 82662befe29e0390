"""Python values and JSON: pairs, records, columns, node-link documents and NetworkX graphs."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading import words
from linkpred_neo4j.reading.files import CHUNK, File
from linkpred_neo4j.reading.formats.graph import Graph
from linkpred_neo4j.reading.options import ReadOptions
from linkpred_neo4j.reading.table import Fields, Row, Table, error_at, shown, table_of_rows, text_of
from linkpred_neo4j.reading.tidy import Tidy

Items = Iterable[tuple[int, Any]]

_BETWEEN = re.compile(r"[\s,]*")


def read_items(
    tidy: Tidy, label: str, items: Items, unit: str, *, header: bool | None, links: bool = True
) -> Table:
    """Read numbered records, tuples, or (source, target, record) triples as NetworkX gives."""
    fields = Fields(label)
    kinds = set()

    def rows() -> Iterator[Row]:
        for number, item in items:
            if not isinstance(item, tuple | list):
                if isinstance(item, Mapping):
                    kinds.add("record")
                    yield number, fields.cells(item)
                    continue
                if isinstance(item, Iterable) and not isinstance(item, str | bytes):
                    item = list(item)
                elif links:
                    problem = f"{shown(str(item))} is not a pair. Give each link as two ids."
                    raise error_at(label, number, problem, unit)
                else:
                    item = [item]
            if len(item) == 3 and isinstance(item[2], dict):
                kinds.add("triple")
                yield number, [text_of(item[0]), text_of(item[1]), *fields.cells(item[2])]
            else:
                kinds.add("tuple")
                yield number, list(map(text_of, item))

    table = table_of_rows(tidy, label, rows(), unit)
    if "record" in kinds and len(kinds) > 1:
        raise InputError(f"{label} mixes records with lists. Write every row the same way.")
    if kinds - {"tuple"}:
        table.header = list(fields) if "record" in kinds else ["source", "target", *fields]
    elif table.sample and header is not False:
        first = table.sample[0][1]
        named = words.named_ends(first) if links else words.plain(first[0]) in words.NODE_IDS
        table.may_have_header = bool(header or named)
    return table


def read_json(tidy: Tidy, file: File, options: ReadOptions, *, links: bool) -> Table:
    """Read a JSON list or JSON Lines a row at a time, or one JSON object as a whole."""
    values = _json_values(file)
    opening = list(islice(values, 2))
    with file.text() as stream:
        is_object = stream.read(CHUNK).lstrip().startswith("{")
    if is_object and len(opening) == 1:
        document = opening[0][1]
        nested = [isinstance(value, list | dict) for value in document.values()]
        ends = words.named_ends(list(document))
        if nested[ends[0]] if ends else any(nested):
            return read_mapping(tidy, file.label, document, options, links=links)
    items = chain(opening, values)
    return read_items(tidy, file.label, items, "line", header=options.header, links=links)


def read_mapping(
    tidy: Tidy, label: str, document: Mapping[Any, Any], options: ReadOptions, *, links: bool
) -> Table:
    """Read a node-link document, a wrapper round a list of rows, or a table column by column."""
    inner = document.get("elements", document.get("graph"))  # Cytoscape and JSON Graph Format.
    parts = {**inner, **document} if isinstance(inner, Mapping) else document
    edges = parts.get("links", parts.get("edges"))
    if links and isinstance(edges, list) and isinstance(parts.get("nodes"), list):
        return _read_node_link(Graph(tidy, label, "item"), parts, edges).table(options)
    names = [str(name) for name in document]
    lists = [value for value in document.values() if isinstance(value, list)]
    rows: Iterable[Any]
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        rows = [document["columns"], *document["data"]]
        return read_items(tidy, label, enumerate(rows), "row", header=True, links=links)
    if len(lists) == 1:
        rows = lists[0]
    elif not links or options.source or words.named_ends(names) or all(map(words.is_known, names)):
        rows = _transposed(label, document)
    else:
        raise InputError(
            f"{label} is neither a list of links nor has it 'nodes' and 'links'. "
            'Write it like [{"source": "Ann", "target": "Bob"}].'
        )
    return read_items(tidy, label, enumerate(rows, 1), "row", header=options.header, links=links)


def read_networkx(tidy: Tidy, network: Any, options: ReadOptions) -> Table:
    """Read a NetworkX graph. A node's own value is its id, and its name or label its name."""
    graph = Graph(tidy, "the graph", "item")
    graph.directed = network.is_directed()
    refs = {node: str(number) for number, node in enumerate(network, 1)}
    for node, data in network.nodes(data=True):
        graph.vertex(int(refs[node]), refs[node], data, label=text_of(node))
    for number, (source, target, data) in enumerate(network.edges(data=True), 1):
        graph.edge(number, refs[source], refs[target], data)
    return graph.table(options)


def _transposed(label: str, columns: Mapping[Any, Any]) -> Iterator[dict[Any, Any]]:
    try:
        values = [c.values() if isinstance(c, Mapping) else c for c in columns.values()]
        for row in zip(*values, strict=True):
            yield dict(zip(columns, row, strict=True))
    except (TypeError, ValueError) as error:
        raise InputError(f"The columns of {label} differ in length. Even them up.") from error


def _read_node_link(graph: Graph, parts: Mapping[Any, Any], edges: list[Any]) -> Graph:
    def record(item: object, *names: str) -> dict[str, Any]:
        if not isinstance(item, dict):
            return dict(zip(names, item if isinstance(item, list) else [item], strict=False))
        inner = next((k for k in ("data", "attributes") if isinstance(item.get(k), dict)), None)
        return {**item.get(inner, {}), **{k: v for k, v in item.items() if k != inner}}

    graph.directed = parts.get("directed") is True
    links = [record(item, "source", "target") for item in edges]
    nodes = [record(item, "id") for item in parts["nodes"]]
    ends = [("from", "to") if "from" in link else ("source", "target") for link in links]
    # D3 refers to nodes by their place in the list, unless they have ids or the links use names.
    by_place = all(type(link.get(end[0])) is int for link, end in zip(links, ends, strict=True))
    by_place = by_place and not any(type(node.get("id")) is int for node in nodes)
    for place, node in enumerate(nodes):
        own = next((text_of(node.pop(key)) for key in ("id", "key", "name") if key in node), None)
        graph.vertex(place + 1, str(place) if by_place else own or "", node, label=own)
    for place, (link, end) in enumerate(zip(links, ends, strict=True), 1):
        source, target = (text_of(link.pop(name, None)) for name in end)
        graph.edge(place, source, target, link)
    return graph


def _json_values(file: File) -> Iterator[tuple[int, Any]]:
    """Yield, with its line, each item of a list of rows, or else each value at the top level."""
    decode = json.JSONDecoder().raw_decode
    with file.text() as stream:
        text, line = stream.read(CHUNK), 1
        opening = re.match(r"\s*\[(?=\s*[\[{\]])", text)
        in_list, counted, at = bool(opening), 0, opening.end() if opening else 0
        while True:
            at = _BETWEEN.match(text, at).end()  # type: ignore[union-attr]
            line, counted = line + text.count("\n", counted, at), at
            if in_list and text.startswith("]", at):
                in_list, at = False, at + 1
                continue
            try:
                value, at = decode(text, at)
            except (ValueError, RecursionError) as error:
                # The value may only be cut off by the end of what has been read so far.
                if more := stream.read(max(CHUNK, len(text) - at)):
                    text, at, counted = text[at:] + more, 0, 0
                    continue
                if at == len(text) and not in_list:
                    return
                raise file.error(
                    line + text.count("\n", at, getattr(error, "pos", at)),
                    f"the JSON is broken ({getattr(error, 'msg', 'too deep or too long')}). "
                    "Correct it, or export it again.",
                ) from error
            yield line, value
