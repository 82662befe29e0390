"""The methods that ask a network who should link, and why."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Unpack, overload

from linkpred_neo4j.api.base import Id, NetworkBase, Side, many
from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import progress
from linkpred_neo4j.results import (
    Completion,
    Evidence,
    Notice,
    Query,
    Rows,
    Score,
    Suggestion,
    cell_text,
    tidy_score,
)
from linkpred_neo4j.scoring import pairs as pairing
from linkpred_neo4j.scoring import reciprocal
from linkpred_neo4j.scoring.options import Options, ScoringOptions, Where, check_count
from linkpred_neo4j.scoring.questions import Question
from linkpred_neo4j.scoring.scorer import Node
from linkpred_neo4j.scoring.suggesting import Ranked, Ranking
from linkpred_neo4j.templates import parameter_lines

IDS_PER_QUERY = 20_000


class Asking(NetworkBase):
    def suggest(
        self,
        *nodes: Id | Iterable[Id],
        metric: str | None = None,
        top: int = 10,
        all: bool = False,
        best: int | None = None,
        store: bool = False,
        where: Where | None = None,
        mutual: bool = False,
        same_side: bool = False,
        side: Side | None = None,
        fallback: bool = True,
        **options: Unpack[ScoringOptions],
    ) -> Rows[Suggestion]:
        """Suggest up to `top` new links for each node, best first. Equal scores go by id.

        Args:
            metric: By default `resource_allocation`, `three_step_walk` across a two-mode network,
                or `learned` once it has won.
            all: Suggest for every node. `iter_suggest` does so in bounded memory.
            best: With `all`, give only this many links, the likeliest of the whole network.
            store: Also write the suggestions as `LINKPRED_SUGGESTS` relationships.
            where: Properties that a candidate must have, such as `{"city": "Oslo"}`.
            mutual: Rank by how highly each of the two would rank the other.
            same_side: In a two-mode network, suggest similar nodes of the node's own side.
            side: In a two-mode network, the side that the ids are on.
            fallback: Give a node with no candidates those who share its attributes, or else
                the best-linked nodes.
        """
        rows = self.iter_suggest(
            *nodes,
            metric=metric,
            top=top,
            all=all,
            best=best,
            store=store,
            where=where,
            mutual=mutual,
            same_side=same_side,
            side=side,
            fallback=fallback,
            **options,
        )
        return Rows(Suggestion, rows, named=self.named)

    def iter_suggest(
        self,
        *nodes: Id | Iterable[Id],
        metric: str | None = None,
        top: int = 10,
        all: bool = False,
        best: int | None = None,
        store: bool = False,
        where: Where | None = None,
        mutual: bool = False,
        same_side: bool = False,
        side: Side | None = None,
        fallback: bool = True,
        **options: Unpack[ScoringOptions],
    ) -> Iterator[Suggestion]:
        """Yield what `suggest` lists, as it arrives."""
        if all == bool(nodes):
            raise InputError("Name the nodes to suggest for, or give --all, but not both.")
        if best is not None and (store or not all):
            raise InputError("--best ranks the whole network. Give it with --all, and no --store.")
        kind = reciprocal.MutualRanking if mutual else Ranking
        chosen, known_side = Options.of(where, **options), self._side(side)
        top = check_count("--top", top)

        def ranking(side: int) -> Ranking:
            return kind(self._scorer, metric, chosen, self._sides(side, same_side), top, fallback)

        batches: Iterable[Ranked]
        if all:
            ids = self._scorer.everyone(known_side or 0)
            if best is not None:
                return iter(ranking(known_side or 0).best(ids, check_count("--best", best)))
            batches = ranking(known_side or 0).batches(ids, store=store)
        else:
            ids = self._ids(nodes)
            # The commonest call takes one round trip: the node is only looked up if it is missing.
            if len(ids) == 1 and known_side is not None and not store:
                ranked = ranking(known_side).of(ids)
                if ranked:
                    return iter(ranked[ids[0]])
            found = self._scorer.find(ids, known_side)
            batches = chain.from_iterable(
                ranking(one).batches([id for id in ids if found[id].side == one], store=store)
                for one in dict.fromkeys(node.side for node in found.values())
            )
        return (row for ranked in batches for rows in ranked.values() for row in rows)

    @overload
    def score(  # type: ignore[overload-overlap]
        self,
        source: Id,
        target: Id,
        *,
        metric: str | None = None,
        same_side: bool = False,
        side: Side | None = None,
        **options: Unpack[ScoringOptions],
    ) -> float: ...

    @overload
    def score(
        self,
        source: Id | None = None,
        target: Id | None = None,
        *,
        pairs: object = None,
        metric: str | Sequence[str] | None = None,
        same_side: bool = False,
        side: Side | None = None,
        header: bool | None = None,
        encoding: str | None = None,
        **options: Unpack[ScoringOptions],
    ) -> Rows[Score]: ...

    def score(
        self,
        source: Id | None = None,
        target: Id | None = None,
        *,
        pairs: object = None,
        metric: str | Sequence[str] | None = None,
        same_side: bool = False,
        side: Side | None = None,
        header: bool | None = None,
        encoding: str | None = None,
        **options: Unpack[ScoringOptions],
    ) -> float | Rows[Score]:
        """Score two nodes, linked or not.

        One pair and one metric give a number. `pairs` (a file, a table or a list) or a list of
        metrics give a row for each pair and metric.
        """
        if (source is None or target is None) == (pairs is None) or (
            pairs is not None and source is not None
        ):
            raise InputError("Name two nodes to score, or give --pairs, but not both.")
        chosen, names = Options.of(**options), many(metric) or [None]
        if pairs is None:
            given, first = [(self._id(source), self._id(target))], self._side(side)
            sides = self._sides(
                self._node(given[0][0], side).side if first is None else first, same_side
            )
            if metric is None or isinstance(metric, str):
                scores, _ = pairing.score_pairs(self._scorer, given, metric, chosen, sides)
                return scores.get(given[0], 0.0)
        else:
            given = self._read_pairs(pairs, header, encoding)
            sides = self._sides(self._side(side) or 0, same_side)
        sources, targets = (
            self._find_all((pair[end] for pair in given), sides[end]) for end in (0, 1)
        )
        with progress("Scoring", len(given) * len(names)) as advance:
            scored = [
                pairing.score_pairs(self._scorer, given, name, chosen, sides, advance)
                for name in names
            ]
        rows = (
            Score(a, b, name, scores.get((a, b), 0.0), sources[a].name, targets[b].name)
            for a, b in given
            for scores, name in scored
        )
        return Rows(Score, rows, named=self.named)

    def explain(
        self,
        source: Id,
        target: Id,
        *,
        metric: str | None = None,
        same_side: bool = False,
        side: Side | None = None,
        **options: Unpack[ScoringOptions],
    ) -> Rows[Evidence]:
        """List the evidence behind a score, strongest first.

        The contributions add up to the score, except that two degrees multiply.
        """
        first, second = self._pair(source, target, side, same_side)
        chosen = Options.of(**options)
        evidence, score, name = pairing.explain(self._scorer, first, second, metric, chosen)
        pair = " and ".join(node.name or node.id for node in (first, second))
        caption = f"{pair} score {cell_text(score)} by {name}."
        return Rows(Evidence, evidence, named=self.named, caption=caption)

    def notify(
        self,
        node: Id,
        *,
        metric: str | None = None,
        top: int = 10,
        same_side: bool = False,
        side: Side | None = None,
        fallback: bool = True,
        **options: Unpack[ScoringOptions],
    ) -> Rows[Notice]:
        """List whom to tell about a node: those who now have it in their own `top` suggestions.

        This is exact for the metrics that count shared neighbours. For the others, the node's own
        1,000 best candidates are asked.
        """
        found, top = self._node(node, side), check_count("--top", top)
        sides = self._sides(found.side, same_side)
        own = Ranking(self._scorer, metric, Options.of(**options), sides, top, fallback)
        return Rows(Notice, reciprocal.notify(own, found), named=self.named)

    def complete(
        self,
        *members: Id | Iterable[Id],
        top: int = 10,
        where: Where | None = None,
        **options: Unpack[ScoringOptions],
    ) -> Rows[Completion]:
        """Name the missing member of a meeting, team or basket.

        Those who were in a group with all the members come first, with the metric `together`.
        The rest follow by how strongly they are linked to each, with the metric `closeness`.
        """
        if self._shelf.net.two_mode:
            raise InputError(
                f"`complete` needs links between members, and {self.name!r} is two-mode. "
                "Load the same file with --groups."
            )
        ids = self._ids(members)
        if not ids:
            raise InputError("Name at least one member of the group.")
        found = self._scorer.find(ids, 0)
        question = Question(
            "complete", options=replace(Options.of(where, **options), weighted=True)
        )
        answer = self._scorer.ask(question, nodes=ids, top=check_count("--top", top))
        named = self.named
        group = ", ".join(ids)
        names = ", ".join(found[id].name or id for id in ids) if named else None
        rows = (
            Completion(group, id, rank, tidy_score(score), metric, names, name)
            for rank, (id, name, score, metric) in enumerate(answer.rows, 1)
        )
        return Rows(Completion, rows, named=named)

    def query(
        self,
        metric: str | None = None,
        node: Id | None = None,
        *,
        top: int = 10,
        where: Where | None = None,
        same_side: bool = False,
        side: Side | None = None,
        **options: Unpack[ScoringOptions],
    ) -> Query:
        """Give the Cypher that ranks a node's candidates, to run in Browser or from any language.

        With no `node`, a well-linked one is filled in as an example.
        """
        if node is None:
            first, facts = self._side(side) or 0, self._shelf.read()[1]
            id = next(iter(facts.targetBest if first else facts.best), "")
        else:
            id, first, *_ = self._node(node, side)
        chosen, sides = Options.of(where, **options), self._sides(first, same_side)
        question = Question("top", metric, chosen, sides, explained=True)
        text, parameters, _ = self._scorer.printable(question)
        parameters = {"node": id, "top": check_count("--top", top), **parameters}
        return Query(f"{parameter_lines(parameters)}\n{text}", text, parameters)

    def _find_all(self, ids: Iterable[str], side: int) -> dict[str, Node]:
        distinct, found = iter(dict.fromkeys(ids)), {}
        while some := list(islice(distinct, IDS_PER_QUERY)):
            found.update(self._scorer.find(some, side))
        return found
