"""Choose the reader for a file, by how it starts, or for an object, by what it offers."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading.files import File, open_file
from linkpred_neo4j.reading.formats import frames, records, spark
from linkpred_neo4j.reading.formats.delimited import read_delimited
from linkpred_neo4j.reading.formats.gml import read_gml
from linkpred_neo4j.reading.formats.graph import Graph
from linkpred_neo4j.reading.formats.markup import read_xml
from linkpred_neo4j.reading.formats.matrix_market import read_matrix_market
from linkpred_neo4j.reading.formats.pajek import read_pajek
from linkpred_neo4j.reading.options import ReadOptions
from linkpred_neo4j.reading.table import Table
from linkpred_neo4j.reading.tidy import Tidy

_COMMENTS = r"\s*+(?:[%#][^\r\n]*+\s*+)*+"
_STARTS = {
    "matrix": r"\s*%+\s*MatrixMarket",
    "xml": r"\s*<(\?xml|!--|!DOCTYPE|graphml|gexf|html)",
    "pajek": _COMMENTS + r"\*\s*(vertices|network|partition|vector)\b",
    "gml": _COMMENTS + r'(\w+\s+("[^"]*"|[\d.]+)\s+){0,5}graph\s*\[',
    "json": r'\s*(\[\s*[\[{\]]|\{\s*["}]|\[\s*["\d][^\r\n]*,[^\r\n]*\]\s*\[)',
}
_EXTENSIONS = {
    **{".graphml": "xml", ".gexf": "xml", ".gml": "gml", ".paj": "pajek"},
    **{".json": "json", ".jsonl": "json", ".ndjson": "json"},
}


def opened(tidy: Tidy, data: object, encoding: str | None) -> object:
    """Turn a path into a `File`, and leave any other data as it is."""
    if isinstance(data, str | os.PathLike):
        return open_file(tidy, Path(data).expanduser(), encoding)
    return data


def read_table(tidy: Tidy, data: Any, options: ReadOptions, *, links: bool = True) -> Table:
    """Read the links, or with `links` false the nodes, that a `File` or an object holds."""
    if isinstance(data, File):
        return _read_file(tidy, data, options, links)
    libraries = {kind.__module__.partition(".")[0] for kind in type(data).__mro__}
    if "pandas" in libraries and hasattr(data, "columns"):
        return frames.read_pandas(tidy, data)
    if "pyspark" in libraries and hasattr(data, "toLocalIterator") and hasattr(data, "schema"):
        return spark.read_spark(tidy, data)
    if "polars" in libraries and hasattr(data, "collect"):
        data = data.collect()
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "schema"):
        return frames.read_arrow(tidy, data)
    if "networkx" in libraries and hasattr(data, "is_directed") and links:
        return records.read_networkx(tidy, data, options)
    if isinstance(data, Mapping) and "networkx" not in libraries:
        return records.read_mapping(tidy, "the data", data, options, links=links)
    if isinstance(data, Iterable) and not hasattr(data, "read"):
        rows = enumerate(data, 1)
        return records.read_items(tidy, "the data", rows, "row", header=options.header, links=links)
    raise InputError(
        f"Cannot read a network from a value of type {type(data).__name__}. Give a path, a "
        "pandas, Polars or Arrow table, a NetworkX graph, or pairs of ids."
    )


def _read_file(tidy: Tidy, file: File, options: ReadOptions, links: bool) -> Table:
    start = file.start()
    if start.startswith(b"PAR1\x15") or (start.startswith(b"PAR1") and file.suffix == ".parquet"):
        return frames.read_parquet(tidy, file)
    if start.startswith(b"PK\x03\x04"):
        from linkpred_neo4j.reading.formats.excel import read_excel  # slow to import

        return read_excel(tidy, file, options.sheet, links=links)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{file.label} is an old or a locked Excel workbook. Save it as .xlsx or CSV."
        )
    kind = "xml" if start.startswith(b"<?xml") else _kind_of_text(file)
    if kind is None:
        return read_delimited(tidy, file, options.header, links=links)
    if kind == "json":
        return records.read_json(tidy, file, options, links=links)
    if not links:
        raise InputError(f"{file.label} is a graph. Give --nodes a table with a row for each node.")
    graph = Graph(tidy, file.label)
    if kind == "matrix":
        read_matrix_market(graph, file, bool(options.two_mode or options.groups))
    else:
        {"xml": read_xml, "pajek": read_pajek, "gml": read_gml}[kind](graph, file)
    return graph.table(options)


def _kind_of_text(file: File) -> str | None:
    with file.text() as stream:
        head = stream.read(64_000)
    if 3 * head.count("\0") > len(head):
        raise InputError(
            f"{file.label} is not text in the encoding it was read in. If it is text at all, "
            "name its encoding with --encoding, such as utf-16-le."
        )
    kinds = (kind for kind, start in _STARTS.items() if re.match(start, head, re.IGNORECASE))
    kind = next(kinds, _EXTENSIONS.get(file.suffix))
    # An id may start with a bracket.
    return None if kind == "json" and file.suffix in (".csv", ".tsv") else kind
