"""GML. NetworkX's reader refuses repeated edges, shared labels and text beyond ASCII."""

import html
import re
from collections.abc import Iterator

from linkpred_neo4j.reading import limits
from linkpred_neo4j.reading.files import File
from linkpred_neo4j.reading.formats.graph import Graph
from linkpred_neo4j.reading.table import shown

Tokens = Iterator[tuple[int, str]]

_TOKEN = re.compile(r'"[^"]*"|#[^\n]*|[\[\]"\n]|[^\s\[\]"]+')


def read_gml(graph: Graph, file: File) -> None:
    """Read the file's first graph."""
    tokens = _tokens(file)
    for line, key, value in _entries(file, tokens, 0):
        if key == "graph" and value is None:
            _read_graph(graph, file, tokens)
            if any(token == "graph" for _, token in tokens):
                graph.note("read only the first of its graphs.")
        elif value is None:
            _record(file, tokens, line, 1)


def _read_graph(graph: Graph, file: File, tokens: Tokens) -> None:
    for line, key, value in _entries(file, tokens, 1):
        if value is not None:
            if key == "directed":
                graph.directed = value in ("1", "true")
            continue
        data = _record(file, tokens, line, 2)
        if key == "node":
            graph.vertex(line, data.pop("id", ""), data)
        elif key == "edge":
            own = {"0": False, "1": True}.get(data.pop("directed", ""))
            graph.edge(line, data.pop("source", ""), data.pop("target", ""), data, own)


def _record(file: File, tokens: Tokens, line: int, depth: int) -> dict[str, str]:
    """Read the plain values of a list. The lists inside it only say how to draw."""
    if depth > limits.NESTING:
        raise file.error(
            line, f"lists nest deeper than the limit of {limits.NESTING}. Flatten them."
        )
    data = {}
    for line, key, value in _entries(file, tokens, depth):
        if value is None:
            _record(file, tokens, line, depth + 1)
        else:
            data[key] = value
    return data


def _entries(file: File, tokens: Tokens, depth: int) -> Iterator[tuple[int, str, str | None]]:
    """Yield a list's keys and values. None opens an inner list, which the caller must read."""
    for line, key in tokens:
        if key == "]" and depth:
            return
        _, value = next(tokens)
        if not key and not depth:
            return
        if not key or not value:
            raise file.error(line, "the file ends too soon. If it was cut short, get it again.")
        if not re.match(r"[^\W\d]", key) or value in ("]", '"'):
            raise file.error(
                line, f"{shown(f'{key} {value}')} is not a GML key and value. Correct that line."
            )
        if value[0] == '"':
            yield line, key, re.sub(r"&#?\w{1,9};", lambda m: html.unescape(m[0]), value[1:-1])
        elif value != "NAN":
            yield line, key, None if value == "[" else value.removesuffix(".0")


def _tokens(file: File) -> Tokens:
    """Yield each token with its line, then two empty ones to mark the end."""
    with file.text() as stream:
        text = re.sub("\r\n?", "\n", stream.read())
    line = 1
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token[0] not in "#\n":
            yield line, token
        line += token.count("\n")
    yield from [(line, "")] * 2
