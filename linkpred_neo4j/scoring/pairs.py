"""Scores given pairs, and says what a score is made of."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.results import Evidence, cell_text, descending, tidy_score
from linkpred_neo4j.scoring.options import Options
from linkpred_neo4j.scoring.questions import Question, choose_metric
from linkpred_neo4j.scoring.scorer import Node, Scorer

Pair = tuple[str, str]


def score_pairs(
    scorer: Scorer,
    pairs: Iterable[Pair],
    metric: str | None,
    options: Options,
    sides: tuple[int, int],
    advance: Callable[[float], None] = lambda done: None,
) -> tuple[dict[Pair, float], str]:
    """Give the score of each distinct pair that scores above 0, and the metric's name.

    Pairs that share their source share one pass over its neighbourhood.
    """
    question = Question("pairs", metric, options, sides)
    targets: dict[str, dict[str, None]] = defaultdict(dict)
    for source, target in pairs:
        check_distinct(source, target, sides)
        targets[source][target] = None
    jobs: list[Any] = [[source, list(some)] for source, some in targets.items()]
    if any(len(some) > 1 for some in targets.values()):
        scorer.shelf.read()
        if choose_metric(scorer.net, question).simple_paths:
            jobs = [[source, [target]] for source, some in jobs for target in some]
    names = []

    def work(some: list[Any]) -> list[Any]:
        rows, used = scorer.ask(question, jobs=some)
        if len(rows) != len(some) or not all(complete for _, complete, _ in rows):
            scorer.find([source for source, _ in some], sides[0])
            scorer.find([target for _, each in some for target in each], sides[1])
        names.append(used.name)
        advance(sum(len(each) for _, each in some))
        return rows

    scores = {}
    for rows in scorer.in_batches(work, jobs, scorer.batch_size(question, len(jobs))):
        for source, _, found in rows:
            scores.update({(source, target): tidy_score(score) for target, score in found})
    return scores, names[0] if names else choose_metric(scorer.net, question).name


def check_distinct(source: str, target: str, sides: tuple[int, int]) -> None:
    if source == target and sides[0] == sides[1]:
        raise InputError(f"{source!r} cannot be paired with itself. Name two different nodes.")


def explain(
    scorer: Scorer, source: Node, target: Node, metric: str | None, options: Options
) -> tuple[list[Evidence], float, str]:
    """Give the evidence for a pair, strongest first, with the score and the metric's name."""
    question = Question("pairs", metric, options, (source.side, target.side), explained=True)
    rows, used = scorer.ask(question, jobs=[[source.id, [target.id]]])
    if not (rows and rows[0][2]):
        return [], 0.0, used.name
    _, score, trust, pieces = rows[0][2][0]
    evidence = _READERS[used.family](pieces, score)
    if trust < 1:
        for one in evidence:
            one.note = _joined(one.note, f"× {trust:g} trust in {target.name or target.id}")
    for one in evidence:
        one.contribution = tidy_score(one.contribution)
    return evidence, tidy_score(score), used.name


def _neighbours(pieces: Sequence[Any], score: float) -> list[Evidence]:
    """Each shared neighbour has the part of the score that its term has of the sum."""
    total = sum(term for term, _ in pieces) or 1.0
    evidence = [
        Evidence(id, score * term / total, _joined(f"{degree:,} links", _distrust(trust)), name)
        for term, ((id, name, trust, degree),) in pieces
    ]
    return sorted(evidence, key=_strongest)


def _degrees(pieces: Sequence[Any], score: float) -> list[Evidence]:
    note = "its degree; the two multiply"
    return [Evidence(id, size, note, name) for size, ((id, name, _, _),) in pieces]


def _walks(pieces: Sequence[Any], score: float) -> list[Evidence]:
    evidence = []
    for part, nodes in pieces:
        ids, names, trusts, _ = zip(*nodes[:-1], strict=True) if nodes[1:] else ((), (), (), ())
        shown = " > ".join(name or id for id, name in zip(ids, names, strict=True))
        length = f"path of {len(nodes)} links" if ids else "the link itself"
        note = _joined(length, *map(_distrust, trusts))
        via = " > ".join(ids) or "(direct)"
        evidence.append(Evidence(via, score * part, note, shown if any(names) else None, ids))
    evidence.sort(key=_strongest)
    rest = 1 - sum(part for part, _ in pieces)
    return evidence + [Evidence("(other paths)", score * rest, "each is weaker")] * (rest > 1e-9)


def _model(pieces: Sequence[Any], score: float) -> list[Evidence]:
    """A model's file words its own evidence, as rows of part, name and note.

    A feature's row goes on with its value, and what `{x}` and `{y}` in its note stand for.
    """
    total = sum(part for part, *_ in pieces) or 1.0
    evidence = [
        Evidence(via, score * part / total, _worded(*note)) for part, via, *note in pieces if part
    ]
    return sorted(evidence, key=lambda one: (descending(abs(one.contribution)), one.via))


def _worded(note: str, value: float | None = None, x: str = "", y: str = "") -> str:
    if value is None:
        return note
    words = re.sub(r"\{([xy])\}", lambda end: x if end[1] == "x" else y, note)
    return f"{words}: {cell_text(value)}"


_READERS = {"neighbours": _neighbours, "degrees": _degrees, "walks": _walks, "model": _model}


def _strongest(evidence: Evidence) -> tuple[float, str]:
    return descending(evidence.contribution), evidence.via or ""


def _distrust(trust: float) -> str:
    return f"trust {trust:g}" if trust < 1 else ""


def _joined(*notes: str) -> str:
    return ", ".join(filter(None, notes))
