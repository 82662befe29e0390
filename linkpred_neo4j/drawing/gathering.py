"""Asks a network for what its pictures show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest

from linkpred_neo4j.drawing import sampling
from linkpred_neo4j.drawing.scene import Key, Link, Prediction, Scene, Table, by_side
from linkpred_neo4j.drawing.style import label
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.results import Evidence, Suggestion, descending
from linkpred_neo4j.scoring import pairs
from linkpred_neo4j.scoring.metrics import Metric, metrics
from linkpred_neo4j.scoring.questions import Question, choose_metric
from linkpred_neo4j.scoring.scorer import Node
from linkpred_neo4j.scoring.suggesting import Ranking
from linkpred_neo4j.storing.description import ATTRIBUTE

# Nodes of evidence in the picture of one node, beyond the strongest piece for each suggestion.
EVIDENCE_NODES = 24
WALKS_DRAWN = 4
# Each node of a part that is cut out brings along a candidate, and the nodes that lead to it.
ROOM_PER_NODE = 4


@dataclass
class Gatherer:
    ranking: Ranking
    min_score: float = 0.0
    _names: dict[Key, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        ranking = self.ranking
        self._scorer, self._options, self._sides = ranking.scorer, ranking.options, ranking.sides
        self._net, _ = self._scorer.shelf.read()
        question = Question("top", ranking.metric, self._options, self._sides)
        self._metric = choose_metric(self._net, question)

    def around(self, node: Node) -> Scene:
        """A node, its suggestions, and the strongest evidence for each."""
        focus, name = Key(node.side, node.id), node.name or node.id
        scene = self._scene(f"Suggested links for {label(name)}", {focus: name})
        scene.focus = focus
        rows = self._strong(self.ranking.of([node.id]).get(node.id, []), scene)
        if not rows:
            scene.remarks.insert(0, f"There is nothing to suggest by {self._metric.name}.")
            return scene
        scene.predictions = self._explained(rows)
        scene.names |= {one.target: self._names[one.target] for one in scene.predictions}
        room = len(scene.names) + EVIDENCE_NODES
        for turn, routes in enumerate(zip_longest(*(one.routes for one in scene.predictions))):
            for route in filter(None, routes):
                if not turn or len(scene.names.keys() | route) <= room:
                    scene.names |= {key: self._names[key] for key in route}
        paths = [(focus, *route, one.target) for one in scene.predictions for route in one.routes]
        drawn = [path for path in paths if scene.names.keys() >= set(path)]
        scene.links = scene.distinct(link for path in drawn for link in self._links_along(path))
        scene.remarks.insert(0, self._how_to_read(rows[0].metric, len(drawn), len(paths)))
        return scene

    def network(self, most: int) -> Scene:
        """The network, or a part of it, with each node's top predicted link."""
        census = sampling.census(self._scorer, most)
        whole = census.nodes <= most
        names = census.some if whole else self._part(census, max(1, most // ROOM_PER_NODE))
        scene = self._scene(f"Predicted links in {label(self._net.name)}", names)
        asked = [key.id for key in names if key.side == self._sides[0]]
        rows = self._strong(replace(self.ranking, top=1, fallback=False).rows(asked), scene)
        found: dict[Link, Prediction] = {}
        drawn = 0
        for one in self._explained(sorted(rows, key=lambda row: descending(row.score))):
            needed = (one.target, *(one.routes[0] if one.routes and not whole else ()))
            if len(names.keys() | needed) <= most:
                names |= {key: self._names[key] for key in needed}
                found.setdefault(scene.distinct([(one.source, one.target)])[0], one)
                drawn += 1
        scene.predictions = list(found.values())
        self._add_links(scene)
        top = f"top predicted link by {self._metric.name}"
        if whole:
            kind = scene.kinds[self._sides[0]]
            scene.remarks.insert(0, f"The {top} of each {kind} that has one.")
        else:
            scene.remarks[:0] = [
                self._cut_down(scene, census),
                f"For {drawn} of them, the {top}, scored on the whole network.",
            ]
        if self._net.attributes and not any(key.side == ATTRIBUTE for key in names):
            scene.remarks.append("Attributes count, but are not drawn.")
        return scene

    def table(self, node: Node | None, most: int) -> Table:
        """The scores of all pairs of the network, or of a part that grows from `node`."""
        census = sampling.census(self._scorer, most)
        whole = census.nodes <= most
        names = census.some if whole else self._part(census, most, node)
        names = {key: name for key, name in names.items() if key.side != ATTRIBUTE}
        scene = self._scene(f"Scores of all pairs in {label(self._net.name)}", names)
        scene.focus = Key(node.side, node.id) if node else None
        rows, columns = ([key for key in names if key.side == side] for side in self._sides)
        wanted = [(a.id, b.id) for a in rows for b in columns if a != b]
        with progress("Scoring", len(wanted)) as advance:
            scored, metric = pairs.score_pairs(
                self._scorer, wanted, self._metric.name, self._options, self._sides, advance
            )
        first, second = self._sides
        scores = {(Key(first, a), Key(second, b)): score for (a, b), score in scored.items()}
        self._add_links(scene)
        if not whole:
            scene.remarks += [self._cut_down(scene, census), "Scores are of the whole network."]
        if self.min_score:
            scores = {pair: score for pair, score in scores.items() if score >= self.min_score}
            scene.remarks.append(f"Scores under {self.min_score:g} are left blank.")
        return Table(scene, rows, columns, scores, metric)

    def _scene(self, title: str, names: dict[Key, str]) -> Scene:
        net = self._net
        kinds = ("source node", "target node") if net.two_mode else ("node", "node")
        if net.attached:
            kinds = (label(net.label), label(net.label_of(1)))
        return Scene(title, names, (*kinds, "attribute"), self._options.direction is not None)

    def _part(self, census: sampling.Census, size: int, node: Node | None = None) -> dict[Key, str]:
        seeds = [Key(node.side, node.id)] if node else []
        seeds += sampling.best_linked(self._scorer, self._sides[0])
        seeds += [key for key in census.some if key.side == self._sides[0]]
        return sampling.grow(self._scorer, self._options, seeds, size)

    def _cut_down(self, scene: Scene, census: sampling.Census) -> str:
        drawn = sum(key.side != ATTRIBUTE for key in scene.names)
        start = label(next(iter(scene.names.values()), ""))
        return f"Cut down to {drawn:,} of {census.nodes:,} nodes, spreading out from {start}."

    def _add_links(self, scene: Scene) -> None:
        question = Question("among", options=self._options)
        rows = self._scorer.ask(question, nodes=by_side(scene.names)).rows
        scene.links = scene.distinct((Key(*row[:2]), Key(*row[2:])) for row in rows)

    def _strong(self, rows: Iterable[Suggestion], scene: Scene) -> list[Suggestion]:
        rows = list(rows)
        kept = [row for row in rows if row.score >= self.min_score]
        if len(kept) < len(rows):
            scene.remarks.append(f"Those that score under {self.min_score:g} are left out.")
        return kept

    def _links_along(self, path: Sequence[Key]) -> list[Link]:
        """Point each link the way that it is stored."""
        ways = self._options.ways
        return [
            (far, near) if (ways.second if step else ways.first) == "in" else (near, far)
            for step, (near, far) in enumerate(pairwise(path))
        ]

    @property
    def _tracer(self) -> Metric:
        """The metric whose evidence is drawn. That of a model or a degree product is no path."""
        if self._metric.family in ("neighbours", "walks"):
            return self._metric
        return metrics()["three_step_walk" if len(set(self._sides)) > 1 else "resource_allocation"]

    def _how_to_read(self, metric: str, drawn: int, found: int) -> str:
        if metric != self._metric.name:
            return f"{self._metric.name} finds no candidate, so these are ranked by {metric}."
        read = f"Ranked by {metric}, best at the top."
        if self._tracer.family == "walks":
            read += " Only the strongest paths to each are drawn."
        elif drawn < found:
            read += f" Of {found:,} paths through a shared neighbour, {drawn:,} are drawn."
        if self._tracer != self._metric and drawn:
            read += " The solid links give the context, and are not what the score adds up."
        return read

    def _explained(self, rows: list[Suggestion]) -> list[Prediction]:
        with progress("Explaining", len(rows)) as advance:

            def work(some: list[Suggestion]) -> list[Prediction]:
                advance(len(some))
                return [self._explain(row) for row in some]

            return [one for some in self._scorer.in_batches(work, rows, 5) for one in some]

    def _explain(self, row: Suggestion) -> Prediction:
        source, target = Key(self._sides[0], row.node), Key(self._sides[1], row.candidate)
        self._names[target] = row.candidate_name or row.candidate
        first, second = (Node(k.id, k.side, self._names.get(k), True) for k in (source, target))

        def explain(metric: Metric) -> list[Evidence]:
            return pairs.explain(self._scorer, first, second, metric.name, self._options)[0]

        if row.metric != self._metric.name:  # A fallback.
            return Prediction(source, target, row, [], self._routes([[id] for id in row.via]))
        evidence = explain(self._metric)
        traced = evidence if self._tracer == self._metric else explain(self._tracer)
        if self._tracer.family == "walks":
            routes = self._routes([one.path for one in traced if one.path])
            # A walk that doubles back adds to a score, but nothing to a picture.
            routes = [way for way in routes if len({source, *way, target}) == len(way) + 2]
            del routes[WALKS_DRAWN:]
        else:
            routes = self._routes([[one.via] for one in traced])
        return Prediction(source, target, row, evidence, routes)

    def _routes(self, paths: list[Sequence[str]]) -> list[tuple[Key, ...]]:
        """Find the side and the name of each node. Evidence gives only ids."""
        ids = [id for path in paths for id in path]
        sides = [*self._net.sides, *([ATTRIBUTE] if self._net.attributes else [])]
        self._names |= {
            Key(side, id): node.name or id
            for side in sides
            for id, node in self._scorer.lookup(ids, side).items()
        }
        routes = []
        for path in paths:
            route, last = [], self._sides[0]
            for id in path:
                keys = [Key(side, id) for side in sides if Key(side, id) in self._names]
                # Where two sides have the id, a link in a two-mode network changes sides.
                route += sorted(keys, key=lambda key: self._net.two_mode and key.side == last)[:1]
                last = route[-1].side if route else last
            if len(route) == len(path):
                routes.append(tuple(route))
        return routes
