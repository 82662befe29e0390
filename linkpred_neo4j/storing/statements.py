"""The queries under `cypher/store/`, composed for one network."""

from types import SimpleNamespace
from typing import Any

from linkpred_neo4j.storing.description import Description, Shape
from linkpred_neo4j.templates import render

_NO_OPTIONS = SimpleNamespace(as_of=None)


def statement(
    file: str, net: Description | None = None, *, fresh: bool = True, **context: Any
) -> str:
    """Render a storing query. If `fresh`, it believes what `net` says of the graph's shape."""
    if net:
        context |= {"net": net, "shape": Shape.of(net, fresh=fresh), "options": _NO_OPTIONS}
    return render(f"store/{file}", printed=False, **context)


def values(net: Description, **more: Any) -> dict[str, Any]:
    """Give the parameters that address a network, with some more."""
    return {"network": net.name, "load": net.load, **more}
