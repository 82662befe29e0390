"""Ranks candidates for nodes."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from linkpred_neo4j.feedback import progress
from linkpred_neo4j.results import Suggestion, descending, tidy_score
from linkpred_neo4j.scoring.metrics import fallbacks
from linkpred_neo4j.scoring.options import Options
from linkpred_neo4j.scoring.questions import Question
from linkpred_neo4j.scoring.scorer import Scorer
from linkpred_neo4j.storing.statements import statement, values

ROWS_PER_QUERY = 5_000

Ranked = dict[str, list[Suggestion]]


class Standing(NamedTuple):
    """Where a node stands among another's candidates. `tied` counts the node itself."""

    ahead: int
    tied: int


@dataclass
class Ranking:
    """One way of ranking, for any number of nodes on one side."""

    scorer: Scorer
    metric: str | None
    options: Options
    sides: tuple[int, int]
    top: int
    fallback: bool = False
    via: bool = True

    @property
    def question(self) -> Question:
        return Question("top", self.metric, self.options, self.sides, self.via)

    def of(self, nodes: list[str]) -> Ranked:
        """Rank for these distinct nodes in one query. Unknown ones are left out."""
        ranked = self._ask(self.question, nodes)
        if self.fallback and not all(ranked.values()):
            # A fallback is no evidence, so it takes no notice of strengths or direction.
            options = Options(as_of=self.options.as_of, where=self.options.where)
            for metric in fallbacks():
                lacking = [node for node, rows in ranked.items() if not rows]
                if lacking and (self.scorer.net.attributes or not metric.attributes_only):
                    explained = self.via and metric.attributes_only
                    ranked |= self._ask(
                        Question("top", metric, options, self.sides, explained), lacking
                    )
        return ranked

    def batches(self, nodes: Sequence[str], *, store: bool = False) -> Iterator[Ranked]:
        """Rank for many nodes, in order, on as many transactions as the server can use."""
        size = min(
            self.scorer.batch_size(self.question, len(nodes)), ROWS_PER_QUERY // self.top + 1
        )
        with progress("Ranking", len(nodes)) as advance:
            for (ranked,) in self.scorer.in_batches(lambda some: [self.of(some)], nodes, size):
                if store:
                    self.store(ranked)
                advance(len(ranked))
                yield ranked

    def rows(self, nodes: Sequence[str]) -> Iterator[Suggestion]:
        for ranked in self.batches(nodes):
            yield from chain.from_iterable(ranked.values())

    def store(self, ranked: Ranked) -> None:
        """Replace each node's stored suggestions, in one transaction."""
        net, (source, candidate) = self.scorer.net, self.sides
        query = statement("store_suggestions", net, source_side=source, candidate_side=candidate)
        sets = [
            [node, [[row.candidate, row.rank, row.score, row.metric] for row in rows]]
            for node, rows in ranked.items()
        ]
        self.scorer.shelf.connection.write(query, values(net, suggestions=sets))

    def best(self, nodes: Sequence[str], count: int) -> list[Suggestion]:
        """Give the `count` likeliest links from these nodes, each pair once."""
        ordered = self.options.direction is not None or self.sides[0] != self.sides[1]
        kept: dict[tuple[str, ...], Suggestion] = {}

        def order(row: Suggestion) -> tuple[float, str, str]:
            return descending(row.score), row.node, row.candidate

        def trim() -> list[Suggestion]:
            best = heapq.nsmallest(count, kept.items(), key=lambda item: order(item[1]))
            kept.clear()
            kept.update(best)
            return list(kept.values())

        top, leaders = min(count, 10), list[Suggestion]()
        while nodes:
            # A node's list is fetched again, longer, only if its last row made the cut.
            lasts: dict[str, tuple[float, str, str]] = {}
            for ranked in replace(self, top=top, fallback=False).batches(nodes):
                lasts |= {node: order(rows[-1]) for node, rows in ranked.items() if rows[top - 1 :]}
                for row in chain.from_iterable(ranked.values()):
                    pair = (row.node, row.candidate)
                    key = pair if ordered else tuple(sorted(pair))
                    kept[key] = min(kept.get(key, row), row, key=order)
                if len(kept) > 2 * count + ROWS_PER_QUERY:
                    trim()
            leaders = trim()
            bar = order(leaders[-1]) if len(leaders) == count else (0.0, "", "")
            nodes = [node for node, last in lasts.items() if last < bar and top < count]
            top = min(count, top * 10)
        return [replace(row, rank=rank) for rank, row in enumerate(leaders, 1)]

    def standings(
        self, sought: Mapping[str, Iterable[str]], *, cut: bool = True
    ) -> Iterator[tuple[str, dict[str, Standing]]]:
        """Find where the sought nodes stand among each node's candidates, ties and all.

        Those that are no candidates are left out; with `cut`, those far below the top may be too.
        """
        question = Question("standing", self.metric, self.options, self.sides, cut=cut)
        jobs = [[node, list(others)] for node, others in sought.items()]
        size = self.scorer.batch_size(question, len(jobs))
        for rows in self.scorer.in_batches(partial(self._stand, question), jobs, size):
            for node, found in rows:
                yield node, {other: Standing(ahead, tied) for other, ahead, tied in found}

    def _stand(self, question: Question, jobs: list[Any]) -> list[Any]:
        return self.scorer.ask(question, jobs=jobs, top=self.top).rows

    def _ask(self, question: Question, nodes: list[str]) -> Ranked:
        rows, metric = self.scorer.ask(question, nodes=nodes, top=self.top)
        ranked = {
            node: [
                Suggestion(node, other, rank, tidy_score(score), metric.name, via, name, *names)
                for rank, (other, score, via, *names) in enumerate(found, 1)
            ]
            for node, name, found in rows
        }
        if len(ranked) < len(rows):
            self.scorer.check_unique(rows)
        return ranked
