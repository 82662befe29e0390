"""The typed rows that the API returns and the CLI prints."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from html import escape
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_HIDDEN = {"hidden": True}
_ROWS_IN_NOTEBOOK = 200


def tidy_score(score: float) -> float:
    """Drop the last digits, in which the order of a sum shows."""
    return float(f"{score:.14g}")


def descending(score: float) -> float:
    """A sort key on which scores that differ only by rounding error tie."""
    return -float(f"{score:.12g}")


@dataclass(slots=True)
class Suggestion:
    """A link that `node` may want. `via` holds the strongest few shared neighbours."""

    node: str
    candidate: str
    rank: int
    score: float
    metric: str
    via: list[str]
    node_name: str | None = None
    candidate_name: str | None = None
    via_names: list[str | None] | None = None


@dataclass(slots=True)
class Notice:
    """Someone to tell about `node`, which is at `place` in that `candidate`'s own suggestions."""

    node: str
    candidate: str
    rank: int
    score: float
    metric: str
    place: int | None
    node_name: str | None = None
    candidate_name: str | None = None


@dataclass(slots=True)
class Completion:
    """A member that the group `node` (its ids, joined by commas) may be missing."""

    node: str
    candidate: str
    rank: int
    score: float
    metric: str
    node_name: str | None = None
    candidate_name: str | None = None


@dataclass(slots=True)
class Score:
    source: str
    target: str
    metric: str
    score: float
    source_name: str | None = None
    target_name: str | None = None


@dataclass(slots=True)
class Evidence:
    """A shared neighbour, a path or a model's feature, and what it adds to a score."""

    via: str
    contribution: float
    note: str = ""
    via_name: str | None = None
    # For a path, the ids between its two ends.
    path: Sequence[str] = field(default=(), metadata=_HIDDEN)


@dataclass(slots=True)
class Evaluation:
    """How well a metric found hidden links: means over the repeats, then standard deviations.

    `lift` is the precision over that of random guessing. There is no spread without repeats, and
    no `auc` or `average_precision` where every pair is linked.
    """

    metric: str
    auc: float | None
    average_precision: float | None
    precision: float
    recall: float
    ndcg: float
    auc_spread: float | None
    average_precision_spread: float | None
    precision_spread: float | None
    recall_spread: float | None
    ndcg_spread: float | None
    lift: float
    ms_per_node: float


@dataclass(slots=True)
class Fault:
    """A node that distorts scores. `other` is the node that a duplicate repeats."""

    node: str
    kind: str
    reason: str
    other: str | None
    node_name: str | None = None
    other_name: str | None = None


@dataclass(slots=True)
class MetricInfo:
    metric: str
    formula: str
    summary: str
    use: str
    source: str


@dataclass(slots=True)
class NetworkInfo:
    """`links` counts distinct pairs, ordered if the network is directed."""

    name: str
    nodes: int
    links: int
    kind: str
    directed: bool
    two_mode: bool
    weighted: bool
    types: list[str]
    labels: list[str]
    attributes: list[str]
    sides: list[int] | None
    groups: int | None
    newest: str | None
    default_metric: str
    models: list[str]
    unfinished_appends: list[str]
    made: str
    format_version: int


@dataclass(slots=True)
class LoadReport:
    """What became of a file's rows. After an append, `nodes` and `links` count the new ones."""

    network: str
    nodes: int
    links: int
    rows: int
    repeats: int
    self_loops: int
    skipped: int
    appended: bool


@dataclass(slots=True)
class Proposal:
    """One kind of link that the database holds, and the command that attaches it."""

    label: str
    type: str
    target_label: str
    relationships: int
    command: str


class Query(str):
    """Cypher with its `:param` line, to paste into Neo4j Browser or cypher-shell.

    A driver takes `cypher` and `parameters` instead.
    """

    cypher: str
    parameters: dict[str, Any]

    def __new__(cls, text: str, cypher: str, parameters: dict[str, Any]) -> "Query":
        query = super().__new__(cls, text)
        query.cypher, query.parameters = cypher, parameters
        return query


def columns_of(kind: type, *, named: bool) -> list[str]:
    """List a row's fields. Those for names are left out of a network that has none."""
    shown = [one.name for one in fields(kind) if "hidden" not in one.metadata]
    return [one for one in shown if named or not one.endswith(("_name", "_names"))]


class Rows(list[T], Generic[T]):
    """A list of rows that shows as a table in a notebook and turns into a DataFrame.

    `caption` is a sentence that sums the rows up, where there is one.
    """

    def __init__(
        self, kind: type[T], rows: Iterable[T] = (), *, named: bool = False, caption: str = ""
    ) -> None:
        super().__init__(rows)
        self.kind = kind
        self.named = named
        self.caption = caption

    @property
    def columns(self) -> list[str]:
        return columns_of(self.kind, named=self.named)

    def to_dicts(self) -> list[dict[str, Any]]:
        columns = self.columns
        return [{column: getattr(row, column) for column in columns} for row in self]

    def to_pandas(self) -> Any:
        """Give a pandas DataFrame. pandas is not installed with this package."""
        import pandas

        return pandas.DataFrame(self.to_dicts(), columns=self.columns)

    def to_polars(self) -> Any:
        """Give a Polars DataFrame. Polars is not installed with this package."""
        import polars

        return polars.DataFrame(self.to_dicts(), schema=self.columns, infer_schema_length=None)

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Iterable[object]) -> str:
            return (
                "<tr>" + "".join(f"<{tag}>{escape(cell_text(c))}</{tag}>" for c in cells) + "</tr>"
            )

        columns, more = self.columns, len(self) - _ROWS_IN_NOTEBOOK
        lines = [line("th", columns)]
        lines += [
            line("td", (getattr(row, c) for c in columns)) for row in self[:_ROWS_IN_NOTEBOOK]
        ]
        caption = escape(self.caption) + (f" {more:,} more rows are not shown." if more > 0 else "")
        return f"<table>{''.join(lines)}</table><p>{caption}</p>"


def cell_text(value: object) -> str:
    """Write a value for a person to read."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        return f"{value:.4f}" if abs(value) >= 0.01 else f"{value:.4g}"
    if isinstance(value, list | tuple):
        return ", ".join(map(cell_text, value))
    return "" if value is None else str(value)
