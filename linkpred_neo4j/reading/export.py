"""A tidy network out to a file."""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import note
from linkpred_neo4j.output import Format, format_of, write_rows, write_text
from linkpred_neo4j.reading.lossless import lossless_lines
from linkpred_neo4j.reading.table import shown
from linkpred_neo4j.reading.tidy import Tidy
from linkpred_neo4j.times import format_time

ExportFormat = Literal[Format, "graphml", "linkpred"]

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def export_format(path: Path, format: ExportFormat | None, lossless: bool | None) -> ExportFormat:
    """Give the format that was asked for, or else the one that the extension names."""
    suffix = path.suffix.lower()
    if format is not None and format not in get_args(ExportFormat):
        raise InputError(
            f"The format {format!r} is not one of {', '.join(get_args(ExportFormat))}."
        )
    if lossless or format == "linkpred" or (not format and suffix == ".linkpred"):
        other = f".{format}" if format and format != "linkpred" else suffix
        if other in (".csv", ".tsv", ".parquet", ".graphml"):
            raise InputError(
                f"A {other} file cannot hold all of a network. End the name with .linkpred."
            )
        return "linkpred"
    if format or suffix == ".graphml":
        return format or "graphml"
    return "csv" if str(path) == "-" else format_of(path, ".graphml", ".linkpred")


def write_network(
    tidy: Tidy,
    path: str | Path,
    *,
    lossless: bool | None = None,
    format: ExportFormat | None = None,
) -> None:
    """Write a network in the form that the extension names. "-" is standard output, as CSV.

    A .linkpred file, or any with `lossless`, loads back to the same network. GraphML keeps all
    but groups and the choice of attributes. Any other form is an edge list, a row to an event.
    """
    path = Path(path)
    target = None if str(path) == "-" else path
    format = export_format(path, format, lossless)
    if format == "linkpred":
        write_text(lossless_lines(tidy), target, packed=path.suffix.lower() == ".linkpred")
    elif format == "graphml":
        write_text(_graphml(tidy), target)
    else:
        fields = ["source", "target", *_event_fields(tidy)]
        write_rows(_events(tidy, "id"), fields, format, target)
        if tidy.directed or tidy.two_mode:
            flags = ["--directed"] * tidy.directed + ["--two-mode"] * tidy.two_mode
            note(f"To load this edge list again, give {' '.join(flags)}.")


def _event_fields(tidy: Tidy) -> list[str]:
    typed = tidy.first("FROM events WHERE type IS NOT NULL LIMIT 1")
    present = {"weight": tidy.weighted, "time": tidy.clock, "type": typed}
    return [name for name, is_there in present.items() if is_there]


def _events(tidy: Tidy, column: str) -> Iterator[dict[str, object]]:
    query = f"""
        SELECT s.{column}, t.{column}, weight, time, type
        FROM events JOIN nodes s ON s.key = source JOIN nodes t ON t.key = target
        ORDER BY source, target, time, type, weight
    """
    for source, target, weight, time, kind in tidy.rows(query):
        if time is not None and tidy.clock == "calendar":
            time = format_time(time, "calendar")
        elif time is not None and time.is_integer() and abs(time) < 2**53:
            time = int(time)
        yield {"source": source, "target": target, "weight": weight, "time": time, "type": kind}


def _graphml(tidy: Tidy) -> Iterator[str]:
    properties = tidy.rows("SELECT DISTINCT unnest(json_keys(properties)) FROM nodes ORDER BY 1")
    names = ["label", "name", *["bipartite"] * tidy.two_mode, *(name for (name,) in properties)]
    keys = {name: f"n{number}" for number, name in enumerate(dict.fromkeys(names))}
    fields = _event_fields(tidy)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, declared in (("node", keys), ("edge", {field: field for field in fields})):
        for name, key in declared.items():
            kind = "double" if key == "weight" else "int" if name == "bipartite" else "string"
            title = f'"{_escaped(name)}"'
            yield f'  <key id="{key}" for="{owner}" attr.name={title} attr.type="{kind}"/>\n'
    yield f'  <graph edgedefault="{"directed" if tidy.directed else "undirected"}">\n'
    for key, side, label, name, written in tidy.rows("FROM nodes ORDER BY key"):
        values = json.loads(written or "{}") | {"label": label} | ({"name": name} if name else {})
        values |= {"bipartite": side} if tidy.two_mode else {}
        data = "".join(_data(keys[name], value) for name, value in values.items())
        yield f'    <node id="{key}">{data}</node>\n'
    for event in _events(tidy, "key"):
        data = "".join(_data(field, event[field]) for field in fields if event[field] is not None)
        yield f'    <edge source="{event["source"]}" target="{event["target"]}">{data}</edge>\n'
    yield "  </graph>\n</graphml>\n"


def _data(key: str, value: object) -> str:
    return f'<data key="{key}">{_escaped(str(value))}</data>'


def _escaped(text: str) -> str:
    if _NOT_XML.search(text):
        raise InputError(
            f"{shown(text)} has a control character, which GraphML cannot hold. "
            "Export to .linkpred or .json."
        )
    return re.sub("[\t\r\n]", lambda found: f"&#{ord(found[0])};", html.escape(text))
