"""The methods that show a network: in a picture, or in Neo4j Browser."""

import os
from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args

from linkpred_neo4j.api.base import Id, NetworkBase, Side
from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.scoring.options import Options, ScoringOptions, Where, check_count
from linkpred_neo4j.scoring.suggesting import Ranking

if TYPE_CHECKING:
    from linkpred_neo4j.browsing import Visit
    from linkpred_neo4j.drawing import Picture
    from linkpred_neo4j.scoring.scorer import Node

View = Literal["suggestions", "why", "neighbourhood", "best-linked", "stored"]

MOST_SUGGESTIONS = 100
# How many nodes a picture has by default, and at most.
GRAPH_NODES, MATRIX_NODES = (350, 1_000), (80, 200)
BROWSER_ROUTES = 3

# How many nodes each view can be given. The first that fits is the default.
_NODES_OF_VIEW = {
    "best-linked": (0,),
    "suggestions": (1,),
    "why": (2,),
    "neighbourhood": (1,),
    "stored": (0, 1),
}


class Showing(NetworkBase):
    def plot(
        self,
        node: Id | None = None,
        *,
        output: str | os.PathLike[str] | None = None,
        matrix: bool = False,
        min_score: float = 0.0,
        metric: str | None = None,
        top: int = 10,
        max_nodes: int | None = None,
        where: Where | None = None,
        same_side: bool = False,
        side: Side | None = None,
        fallback: bool = True,
        **options: Unpack[ScoringOptions],
    ) -> "Picture":
        """Draw a node's suggestions with their evidence, or each node's top predicted link.

        The picture shows itself in a notebook, and `save` writes it.

        Args:
            output: Also save it to this `.png`, `.svg` or `.html` file.
            matrix: Draw the scores of all pairs as a heat map.
            min_score: Leave out the predictions that score less.
            max_nodes: Cut a larger network down to this many nodes: by default 350, or 80 for a
                matrix.
        """
        from linkpred_neo4j.drawing import check_format
        from linkpred_neo4j.drawing.gathering import Gatherer
        from linkpred_neo4j.drawing.graph import GraphPicture
        from linkpred_neo4j.drawing.matrix import MatrixPicture

        if output is not None:
            check_format(output)
        if not min_score >= 0:
            raise InputError(f"--min-score must be 0 or more, not {min_score}.")
        if matrix and where:
            raise InputError("--matrix scores all pairs, so it takes no --where.")
        usual, most = MATRIX_NODES if matrix else GRAPH_NODES
        room = check_count("--max-nodes", usual if max_nodes is None else max_nodes, most)
        found = None if node is None else self._node(node, side)
        sides = self._sides(found.side if found else self._side(side) or 0, same_side)
        top, chosen = check_count("--top", top, MOST_SUGGESTIONS), Options.of(where, **options)
        gatherer = Gatherer(Ranking(self._scorer, metric, chosen, sides, top, fallback), min_score)
        picture: Picture
        with progress("Drawing", vague=True):
            if matrix:
                picture = MatrixPicture(gatherer.table(found, room))
            else:
                picture = GraphPicture(gatherer.around(found) if found else gatherer.network(room))
            if output is not None:
                picture.save(output)
        return picture

    def browse(
        self,
        node: Id | None = None,
        other: Id | None = None,
        *,
        view: View | None = None,
        open: bool = True,
        browser_url: str | None = None,
        metric: str | None = None,
        top: int = 10,
        where: Where | None = None,
        same_side: bool = False,
        side: Side | None = None,
        fallback: bool = True,
        **options: Unpack[ScoringOptions],
    ) -> "Visit":
        """Open Neo4j Browser with a query ready to run. Nothing is written to the graph.

        Args:
            view: By default `best-linked` with no node, `suggestions` with one and `why` with two.
            open: Open a web browser, if there is a display. The result holds the address.
            browser_url: Browser's address, if the server does not have it on the usual port.
            metric: For the `suggestions` view, as are `where` and the scoring options.
        """
        from linkpred_neo4j import browsing

        given = [one for one in (node, other) if one is not None]
        view = _view_for(view, len(given))
        nodes = [self._node(one, side) for one in given[:1]]
        if given[1:]:
            nodes = list(self._pair(given[0], given[1], side, same_side))
        sides = self._sides(nodes[0].side if nodes else self._side(side) or 0, same_side)
        values: dict[str, Any] = dict(zip(("node", "other"), (n.id for n in nodes), strict=False))
        values["top"] = top = check_count("--top", top, MOST_SUGGESTIONS)
        title = ""
        if view == "suggestions":
            chosen = Options.of(where, **options)
            ranking = Ranking(self._scorer, metric, chosen, sides, top, fallback)
            values["suggestions"], title = _suggestions(ranking, nodes[0])
        file, (net, _) = view.replace("-", "_"), self._shelf.read()
        query = browsing.compose(file, net, sides, values, title)
        visit = browsing.visit(self._shelf.connection, net, query, browser_url)
        if open:
            visit.open()
        return visit


def _view_for(view: View | None, nodes: int) -> View:
    fitting = [one for one in get_args(View) if nodes in _NODES_OF_VIEW[one]]
    if view is not None and view not in fitting:
        raise InputError(
            f"With {('no node', 'one node', 'two nodes')[nodes]}, --view must be "
            f"{' or '.join(fitting)}, not {view!r}."
        )
    return view or fitting[0]


def _suggestions(ranking: Ranking, node: "Node") -> tuple[list[dict[str, Any]], str]:
    """Score here, since a metric's own query is too long for an address. Give a title too."""
    from linkpred_neo4j.drawing.gathering import Gatherer
    from linkpred_neo4j.drawing.scene import by_side
    from linkpred_neo4j.drawing.style import label

    scene = Gatherer(ranking).around(node)
    predictions = scene.predictions
    if not predictions:
        raise InputError(f"There is nothing to suggest for {node.id!r}. Try --view neighbourhood.")
    rows = []
    for one in predictions:
        via = by_side(dict.fromkeys(key for route in one.routes[:BROWSER_ROUTES] for key in route))
        while via and not via[-1]:
            via.pop()
        score = float(f"{one.row.score:.4g}")
        rows.append({"rank": one.row.rank, "id": one.target.id, "score": score, "via": via})
    names = ", ".join(label(scene.names[one.target]) for one in predictions[:10])
    return rows, f"{scene.title}: {names}{', …' * (len(rows) > 10)} ({predictions[0].row.metric})"
