"""Pajek's .net and .paj. NetworkX's reader misreads lists, matrices and two-mode networks."""

import re
from collections import defaultdict

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading.files import File
from linkpred_neo4j.reading.formats.graph import Graph
from linkpred_neo4j.reading.table import shown

_LINKS = ("arcs", "edges", "arcslist", "edgeslist", "matrix")
_PROPERTIES = ("partition", "vector")
_PASSED_OVER = ("permutation", "cluster", "hierarchy", "description")


def read_pajek(graph: Graph, file: File) -> None:
    """Read the first network, with the partitions and vectors that fit it as properties."""
    reader = _Reader(graph, file)
    for reader.line, text in file.lines():
        text = text.strip()
        try:
            if text.startswith("*"):
                reader.open_section(text)
            elif text and text[0] not in "%#":
                reader.read_line(text)
        except InputError:
            raise
        except (ValueError, IndexError) as error:
            raise file.error(
                reader.line, f"{shown(text)} is not what Pajek has here. Correct that line."
            ) from error
    reader.finish()


class _Reader:
    def __init__(self, graph: Graph, file: File) -> None:
        self.graph, self.file = graph, file
        self.line = 0
        self.section = ""
        self.in_network = True
        self.size: int | None = None
        self.first_side = 0
        self.labels: dict[int, tuple[int, str]] = {}
        self.properties: dict[str, list[str]] = defaultdict(list)
        self.title = ""
        self.relations: dict[str, str] = {}
        self.relation = ""
        self.matrix_cells = 0

    def open_section(self, text: str) -> None:
        self._check_matrix()
        keyword, rest = re.findall(r"\*\s*([a-zA-Z]*)\s*(.*)", text)[0]
        keyword = keyword.lower()
        if keyword == "network":
            self.in_network, self.section = self.size is None, ""
            if not self.in_network:
                self.graph.note(f"read only the first network, not that on line {self.line}.")
        elif keyword in (*_PROPERTIES, *_PASSED_OVER):
            self.section, self.title = keyword, rest.strip('"') or keyword
            self.in_network = self.in_network and keyword == "description"
        elif keyword not in ("vertices", *_LINKS):
            raise ValueError(keyword)
        elif not self.in_network:
            return
        elif (keyword == "vertices") != (self.size is None):
            raise ValueError(keyword)
        elif keyword == "vertices":
            self.section = keyword
            self.size, self.first_side, *_ = (*map(int, rest.partition("%")[0].split()), 0)
            if not 0 <= self.first_side <= self.size:
                raise ValueError(rest)
            self.graph.check_declared(self.line, self.size)
            self.graph.two_mode = 0 < self.first_side < self.size
        else:
            self.section, self.relation, self.matrix_cells = keyword, "", 0
            if named := re.match(r':\s*(\d+)\s*"?([^"]*)', rest):
                self.relation = self.relations.setdefault(named[1], named[2] or named[1])

    def read_line(self, text: str) -> None:
        if self.section in _PROPERTIES:
            self.properties[self.title].append(re.sub(r"\.0+$", "", text))
        elif self.section == "vertices":
            number, quoted, bare = re.findall(r'^(\S+)\s*(?:"(.*?)"(?!\S)|(\S*))', text)[0]
            if int(self._vertex(number)) in self.labels:
                raise ValueError(number)
            self.labels[int(number)] = self.line, quoted or bare
        elif self.section == "matrix":
            self._read_matrix(text.split())
        elif self.section in _LINKS:
            self._read_links(text.split())

    def finish(self) -> None:
        self._check_matrix()
        fitting = {name: v for name, v in self.properties.items() if len(v) == self.size}
        for number in range(1, (self.size or 0) + 1):
            line, label = self.labels.get(number, (1, ""))
            data = {name: values[number - 1] for name, values in fitting.items()}
            side = int(self.graph.two_mode and number > self.first_side)
            self.graph.vertex(line, str(number), data, label=label, side=side)

    def _read_links(self, tokens: list[str]) -> None:
        relation = self.relation
        if tokens[0].endswith(":"):
            number = tokens.pop(0)[:-1]
            relation = self.relations.get(number, number)
        data = {"type": relation} if relation else {}
        if self.section.endswith("list"):
            targets = [token.removeprefix("-") for token in tokens[1:]]
        else:
            targets = [tokens[1]]
            # After the weight come words that say how to draw the link, and time spans.
            if len(tokens) > 2 and not re.fullmatch(r"[a-zA-Z]{1,2}\d?|[\[%].*", tokens[2]):
                data["weight"] = tokens[2]
        source, directed = self._vertex(tokens[0]), self.section.startswith("arcs")
        for target in targets:
            self.graph.edge(self.line, source, self._vertex(target), data, directed)

    def _matrix_shape(self) -> tuple[int, int]:
        size = self.size or 0
        return (self.first_side, size - self.first_side) if self.graph.two_mode else (size, size)

    def _read_matrix(self, tokens: list[str]) -> None:
        rows, columns = self._matrix_shape()
        if self.matrix_cells + len(tokens) > rows * columns:
            raise ValueError(tokens)
        data = {"type": self.relation} if self.relation else {}
        two_mode = self.graph.two_mode
        for place, token in enumerate(tokens, self.matrix_cells):
            if float(token):
                row, column = divmod(place, columns)
                ends = str(row + 1), str(column + 1 + rows * two_mode)
                self.graph.edge(self.line, *ends, data | {"weight": token}, not two_mode)
        self.matrix_cells += len(tokens)

    def _check_matrix(self) -> None:
        rows, columns = self._matrix_shape()
        if self.section == "matrix" and self.matrix_cells != rows * columns:
            raise self.file.error(
                self.line,
                f"the matrix ends after {self.matrix_cells:,} of its {rows} × {columns} values. "
                "Complete it.",
            )

    def _vertex(self, token: str) -> str:
        if not 1 <= int(token) <= (self.size or 0):
            raise self.file.error(
                self.line,
                f"there is no vertex {token[:20]}, as *Vertices announces {self.size}. "
                "Correct one or the other.",
            )
        return str(int(token))
