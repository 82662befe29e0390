"""What the graph formats share: vertices that are found by label, and edges between them."""

import json
import unicodedata
from collections.abc import Mapping, Sequence

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import counted
from linkpred_neo4j.reading import limits
from linkpred_neo4j.reading.options import ReadOptions
from linkpred_neo4j.reading.table import Fields, Table, cleaned, shown, text_of
from linkpred_neo4j.reading.tidy import BATCH, Tidy

_SIDES = {"0": 0, "1": 1, "false": 0, "true": 1}
_DIRECTIONS = {True: "directed", False: "undirected", None: ""}


class Graph:
    """Collects a file's vertices and edges, in any order. Edges name a vertex by its `ref`."""

    def __init__(self, tidy: Tidy, label: str, unit: str = "line") -> None:
        self.tidy = tidy
        self.directed = False
        """The direction of the edges that do not give their own."""
        self.two_mode = False
        self._table = Table(tidy, label, "edges", [], unit, direction=2, vertices="named")
        self._fields = Fields(label)
        self._waiting: dict[str, list[Sequence[object]]] = {"vertices": [], "edges": []}
        tidy.db.execute(
            """
            CREATE TABLE vertices (line BIGINT, ref VARCHAR, side TINYINT,
                label VARCHAR, name VARCHAR, properties VARCHAR);
            CREATE TABLE edges (line BIGINT, source VARCHAR, target VARCHAR,
                direction VARCHAR, cells VARCHAR[])
            """
        )

    def vertex(
        self,
        line: int,
        ref: str,
        data: Mapping[str, object],
        *,
        label: str | None = None,
        side: int | None = None,
    ) -> None:
        """Add a vertex. Without `label`, its data's label or name is its id, or else `ref`."""
        texts = {
            str(key): unicodedata.normalize("NFC", text)
            for key, value in data.items()
            if (text := text_of(value).strip())
        }
        keys = {key.casefold(): key for key in texts}
        captions = [texts.pop(keys[word]) for word in ("label", "name") if word in keys]
        if label is None and captions:
            label = captions.pop(0)
        if len(captions) == 2:
            texts[keys["label"]] = captions[0]
        if side is None:
            # NetworkX marks the sides with "bipartite", and igraph with "type".
            side = _SIDES.get(texts.get("bipartite", texts.get("type", "")).casefold())
        name = captions[-1] if captions and captions[-1] != label else None
        properties = json.dumps(texts, ensure_ascii=False) if texts else None
        self._add("vertices", (line, ref, side, label, name, properties))

    def edge(
        self,
        line: int,
        source: str,
        target: str,
        data: Mapping[str, object],
        directed: bool | None = None,
    ) -> None:
        """Add an edge, whose data become columns."""
        self._add("edges", (line, source, target, _DIRECTIONS[directed], self._fields.cells(data)))

    def note(self, message: str) -> None:
        """Add a remark about the file to the report."""
        self._table.note(message)

    def check_declared(self, line: int, count: int) -> None:
        """Refuse a file that announces more vertices than the limit."""
        if count > limits.DECLARED_NODES:
            raise self._table.error(
                line,
                f"{count:,} nodes are announced, and the limit is {limits.DECLARED_NODES:,}. "
                "Correct the number, or load the links as a table.",
            )

    def table(self, options: ReadOptions) -> Table:
        """Give the edges as a table of links between ids."""
        tidy, table = self.tidy, self._table
        for name, rows in self._waiting.items():
            tidy.add(name, rows)
        self._check_vertices()
        table.two_mode = self._settle_sides(bool(options.two_mode or options.groups))
        self._name_vertices()
        tidy.db.execute(
            """
            CREATE OR REPLACE TABLE edges AS
            SELECT edges.line, cells, coalesce(nullif(direction, ''), ?) AS direction,
                if(s.side > t.side, t.id, s.id) AS source, if(s.side > t.side, s.id, t.id) AS target
            FROM edges LEFT JOIN named s ON s.ref = source LEFT JOIN named t ON t.ref = target
            ORDER BY edges.line, edges.rowid
            """,
            [_DIRECTIONS[self.directed]],
        )
        fields = list(self._fields)
        table.header = ["source", "target", "direction", *fields]
        table.columns = [*table.header[:3], *(f"cells[{n + 1}]" for n in range(len(fields)))]
        table.directed = self.directed
        return table

    def _add(self, table: str, row: Sequence[object]) -> None:
        rows = self._waiting[table]
        rows.append(row)
        if len(rows) == BATCH:
            self.tidy.add(table, rows)
            rows.clear()

    def _check_vertices(self) -> None:
        tidy, table = self.tidy, self._table
        if found := tidy.first(
            "SELECT max(line), ref FROM vertices GROUP BY ref "
            "HAVING count(*) > 1 OR trim(ref) = '' ORDER BY 1 LIMIT 1"
        ):
            problem = f"two nodes have the id {shown(found[1])}" if found[1] else "a node has no id"
            raise table.error(found[0], f"{problem}. Give each node an id of its own.")
        (unlisted,) = tidy.first(
            """
            INSERT INTO vertices (line, ref)
            SELECT min(line), ref FROM (SELECT line, unnest([source, target]) AS ref FROM edges)
            ANTI JOIN vertices USING (ref) WHERE trim(ref) != '' GROUP BY ref
            """
        )
        if unlisted:
            table.note(f"added {counted(unlisted, 'node')} that only the links name.")
        if not tidy.first("FROM vertices LIMIT 1"):
            raise InputError(f"{table.label} holds no nodes. Check that it is the right file.")

    def _settle_sides(self, asked: bool) -> bool:
        """Sides count if every edge crosses between them. If asked, sources are side 0."""
        tidy = self.tidy

        def misfit() -> tuple[int, ...]:
            return tidy.first(
                "SELECT edges.line FROM edges JOIN vertices s ON s.ref = source "
                "JOIN vertices t ON t.ref = target WHERE s.side = t.side ORDER BY 1 LIMIT 1"
            )

        (marked,) = tidy.first(
            "SELECT count(side) = count(*) AND min(side) < max(side) FROM vertices"
        )
        if marked and not misfit():
            return True
        if not self.two_mode:
            side = "ref IN (SELECT target FROM edges)" if asked else "0"
            tidy.db.execute(f"UPDATE vertices SET side = {side}")
        if (asked or self.two_mode) and (found := misfit()):
            raise self._table.error(
                found[0],
                "this link joins two nodes of the same side of a two-mode network. "
                "Remove it, or load the network as one-mode.",
            )
        return asked or self.two_mode

    def _name_vertices(self) -> None:
        """Make `named`. Vertices that share a label get ids such as "Ann (7)"."""
        tidy = self.tidy
        tidy.db.execute(
            f"""
            CREATE TABLE named AS
            SELECT line, ref, side, name, properties,
                coalesce({cleaned("label")}, {cleaned("ref")}, '?') AS id
            FROM vertices
            """
        )
        renamed = 0
        # A new id can be another vertex's label, so look again until none is shared.
        while count := tidy.first(
            """
            UPDATE named SET name = coalesce(name, id), id = id || ' (' || ref || ')'
            WHERE (side, id) IN (SELECT (side, id) FROM named GROUP BY side, id HAVING count(*) > 1)
            """
        )[0]:
            renamed = renamed or count
            self._table.check_length("named", "id")
        self._table.check_length("named", "id")
        if renamed:
            (example,) = tidy.first("SELECT min(id) FROM named WHERE ends_with(id, ref || ')')")
            self.note(
                f"{renamed:,} nodes share a label, so they have ids such as {shown(example)}."
            )
