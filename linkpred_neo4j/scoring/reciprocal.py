"""Rankings that depend on how the others would rank a node."""

from dataclasses import replace

from linkpred_neo4j.results import Notice, Suggestion, descending, tidy_score
from linkpred_neo4j.scoring.metrics import Metric
from linkpred_neo4j.scoring.options import Options
from linkpred_neo4j.scoring.pairs import score_pairs
from linkpred_neo4j.scoring.questions import Question, choose_metric
from linkpred_neo4j.scoring.scorer import Node
from linkpred_neo4j.scoring.suggesting import Ranked, Ranking, Standing

# How many of a node's own candidates are asked what they think of it.
MOST_ASKED = 1_000
# The values of --max-degree under which `notify` first ranks, to rule nodes out cheaply.
_SCREENS = (50, 500)
_WORTH_SCREENING = 200


class MutualRanking(Ranking):
    """Scores a pair by 2 / (the sum of the ranks that they give each other).

    Tied candidates share the mean of their ranks.
    """

    def of(self, nodes: list[str]) -> Ranked:
        own = Ranking(**vars(self))
        ranked = own.of(nodes)
        metric = choose_metric(self.scorer.net, self.question).name
        for node, rows in ranked.items():
            if rows and rows[0].metric == metric:  # A fallback stays as it is.
                ranked[node] = self._mutual(own, node, metric)
        return ranked

    def _mutual(self, own: Ranking, node: str, metric: str) -> list[Suggestion]:
        theirs = _reversed(own)
        rows = replace(own, top=max(MOST_ASKED, self.top), fallback=False).of([node])[node]
        ((_, mine),) = own.standings({node: [row.candidate for row in rows]}, cut=False)
        rows = [row for row in rows if row.candidate in mine]
        scored: list[Suggestion] = []
        for start in range(0, len(rows), 2 * self.top):
            chunk = {row.candidate: row for row in rows[start : start + 2 * self.top]}
            at_most = 2 / (_rank(mine[rows[start].candidate]) + 1)
            if len(scored) >= self.top and scored[self.top - 1].score > at_most:
                break
            for other, found in theirs.standings(dict.fromkeys(chunk, (node,)), cut=False):
                if node in found:
                    score = tidy_score(2 / (_rank(mine[other]) + _rank(found[node])))
                    scored.append(replace(chunk[other], score=score, metric=f"mutual {metric}"))
            scored.sort(key=lambda row: (-row.score, row.candidate))
        return [replace(row, rank=rank) for rank, row in enumerate(scored[: self.top], 1)]


def notify(own: Ranking, node: Node) -> list[Notice]:
    """List those who have `node` in their own top, the highest score first."""
    scorer = own.scorer
    theirs = _reversed(own)
    metric = choose_metric(scorer.net, theirs.question)
    if metric.family == "neighbours":
        question = Question("reaching", metric, own.options, own.sides)
        others = sorted(set(scorer.ask(question, node=node.id).rows))
        if metric.symmetric_sum and not (own.options.direction or scorer.net.trusts):
            others = _not_ruled_out(theirs, metric, node.id, others)
    else:
        others = _likely_to_care(own, metric, node.id)
    told = [row for row in theirs.rows(others) if row.candidate == node.id]
    told.sort(key=lambda row: (descending(row.score), row.node))
    if not (told or node.linked) and own.fallback:
        return [
            Notice(node.id, row.candidate, row.rank, row.score, row.metric, None, *_names(row))
            for row in replace(own, metric=None, via=False).of([node.id])[node.id]
        ]
    return [
        Notice(node.id, row.node, rank, row.score, row.metric, row.rank, *_names(row)[::-1])
        for rank, row in enumerate(told, 1)
    ]


def _not_ruled_out(theirs: Ranking, metric: Metric, node: str, others: list[str]) -> list[str]:
    """Leave out those whose top is full of better candidates even with the hubs ignored.

    Hubs are most of the work of a ranking, and can only add to a score.
    """
    options = theirs.options
    if len(others) < _WORTH_SCREENING:
        return others
    pairs = [(node, other) for other in others]
    scores, _ = score_pairs(theirs.scorer, pairs, metric.name, options, theirs.sides)
    for most in _SCREENS:
        if options.max_degree is None or most < options.max_degree:
            cheap = replace(theirs, options=replace(options, max_degree=most))
            full = {
                row.node
                for row in cheap.rows(others)
                if row.rank == cheap.top and row.score > 1.000001 * scores.get((node, row.node), 0)
            }
            others = [other for other in others if other not in full]
    return others


def _likely_to_care(own: Ranking, metric: Metric, node: str) -> list[str]:
    """Anyone may be reached by a long walk, so only the node's own best candidates are asked."""
    wide = replace(own, metric=metric.name, top=MOST_ASKED, fallback=False, via=False)
    if metric.family == "model" or own.options.direction:
        # These may not rank from this end at all, so nearness stands in for them.
        wide = replace(wide, metric="short_paths", options=Options(as_of=own.options.as_of))
    return [row.candidate for row in wide.of([node])[node]]


def _reversed(own: Ranking) -> Ranking:
    """How the candidates rank in their turn. A filter on them says nothing of their own lists."""
    options = replace(own.options, where=())
    return Ranking(own.scorer, own.metric, options, own.sides[::-1], own.top, via=False)


def _rank(standing: Standing) -> float:
    return standing.ahead + (standing.tied + 1) / 2


def _names(row: Suggestion) -> tuple[str | None, str | None]:
    return row.node_name, row.candidate_name
