"""GraphML and GEXF.

NetworkX's readers hold the whole document, merge repeated edges and refuse mixed directions,
so these read one node or edge at a time from the standard library's XML parser.
"""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element
from xml.parsers import expat

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading import limits
from linkpred_neo4j.reading.files import CHUNK, File
from linkpred_neo4j.reading.formats.graph import Graph
from linkpred_neo4j.reading.table import shown

Found = tuple[int, Element, Element]
"""An element, with its line before it and its parent after it."""

_HANDED_OVER = {"key", "attribute", "graph", "node", "edge", "hyperedge"}
_DIRECTED = {"true": True, "1": True, "directed": True, "false": False, "0": False}
_DIRECTED |= {"undirected": False, "mutual": False}


def read_xml(graph: Graph, file: File) -> None:
    """Read GraphML or GEXF, whichever the root element names."""
    elements = _elements(file)
    _, root, _ = next(elements)
    if root.tag not in ("graphml", "gexf"):
        raise InputError(
            f"{file.label} is XML that starts with {shown(root.tag)}, so it is neither GraphML "
            "nor GEXF. Save the network as one of those, or as CSV."
        )
    (_read_graphml if root.tag == "graphml" else _read_gexf)(graph, file, elements)


class _Attributes:
    """The declared attributes of nodes or of edges: their titles and defaults."""

    def __init__(self) -> None:
        self.titles: dict[str, str] = {}
        self.defaults: dict[str, str] = {}

    def declare(self, element: Element, title: str | None) -> None:
        key = element.get("id", "")
        self.titles[key] = title or key
        if default := element.findtext("default"):
            self.defaults[self.titles[key]] = default

    def named(self, values: dict[str, str]) -> dict[str, str]:
        return self.defaults | {self.titles.get(key, key): text for key, text in values.items()}


def _read_graphml(graph: Graph, file: File, elements: Iterator[Found]) -> None:
    declared = {"node": _Attributes(), "edge": _Attributes()}
    numeric = set()
    for line, element, parent in elements:
        if element.tag == "key":
            for kind, attributes in declared.items():
                if element.get("for", "all") in (kind, "all"):
                    attributes.declare(element, element.get("attr.name"))
            if element.get("attr.type") in ("double", "float"):
                numeric.add(element.get("id"))
        elif element.tag == "hyperedge":
            raise file.error(
                line, "hyperedges cannot be read. List them as rows of group,member for --groups."
            )
        elif element.tag == "graph" and parent.tag == "graphml":
            graph.directed = element.get("edgedefault") == "directed"
            if any(later.tag == "graph" for _, later, _ in elements):
                graph.note("read only the first of its graphs.")
        elif element.tag in declared:
            values = {}
            for item in element.findall("data"):
                key, text = item.get("key", ""), (item.text or "").strip()
                values[key] = text.removesuffix(".0") if key in numeric else text
            data = declared[element.tag].named(values)
            if element.tag == "node":
                if drawn := element.findtext(".//NodeLabel"):  # yEd keeps labels in its drawing.
                    data.setdefault("label", drawn)
                graph.vertex(line, element.get("id", ""), data)
            else:
                own = element.get("directed", parent.get("edgedefault", ""))
                graph.edge(line, *_ends(element), data, _DIRECTED.get(own))


def _read_gexf(graph: Graph, file: File, elements: Iterator[Found]) -> None:
    declared = {"node": _Attributes(), "edge": _Attributes()}
    for line, element, parent in elements:
        if element.tag == "attribute":
            kind = "edge" if parent.get("class") == "edge" else "node"
            declared[kind].declare(element, element.get("title"))
        elif element.tag == "graph":
            graph.directed = element.get("defaultedgetype") == "directed"
        elif element.tag in declared:
            values = {
                item.get("for", item.get("id", "")): item.get("value", "")
                for item in element.iterfind("attvalues/attvalue")
            }
            data = declared[element.tag].named(values)
            data.pop("networkx_key", None)
            for title, name in (("label", "label"), ("weight", "weight"), ("type", "kind")):
                if text := element.get(name):
                    data[title] = text
            if element.tag == "node":
                graph.vertex(line, element.get("id", ""), data)
                continue
            # Each spell of a dynamic edge is an event.
            for spell in element.findall("spells/spell") or [element]:
                time = spell.get("start", spell.get("timestamp"))
                own = _DIRECTED.get(element.get("type", ""))
                graph.edge(line, *_ends(element), data | {"time": time} if time else data, own)


def _ends(edge: Element) -> tuple[str, str]:
    return edge.get("source", ""), edge.get("target", "")


def _elements(file: File) -> Iterator[Found]:
    """Yield the root as it opens, then each element of `_HANDED_OVER` as it closes."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    opened = [(0, Element(""))]
    ready: list[Found] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        line, element = parser.CurrentLineNumber, Element(name.rpartition(":")[2], attributes)
        if len(opened) > limits.NESTING:
            raise file.error(
                line, f"elements nest deeper than the limit of {limits.NESTING}. Flatten them."
            )
        if len(opened) == 1:
            ready.append((line, element, element))
        opened.append((line, element))

    def end(_: str) -> None:
        line, element = opened.pop()
        if element.tag in _HANDED_OVER:
            ready.append((line, element, opened[-1][1]))
        else:
            opened[-1][1].append(element)

    def text(piece: str) -> None:
        element = opened[-1][1]
        if element.text or not piece.isspace():
            element.text = (element.text or "") + piece

    def refuse_entity(name: str, *_: object) -> None:
        raise file.error(
            parser.CurrentLineNumber,
            f"the XML declares the entity {shown(name)}, and none is allowed. "
            "Write its text in its place.",
        )

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = text, refuse_entity
    declared = re.match(rb"<\?xml[^>]*encoding=.([-\w]+)", file.start(200))
    encoding = file.encoding or (declared[1].decode() if declared else None)
    try:
        with File(file.path, file.label, encoding).text() as stream:
            for place, chunk in enumerate(iter(partial(stream.read, CHUNK), "")):
                parser.Parse(chunk if place else chunk.lstrip())
                yield from ready
                ready.clear()
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise file.error(
            error.lineno,
            f"the XML is broken: {expat.ErrorString(error.code)}. Correct it, or export it again.",
        ) from error
    yield from ready
