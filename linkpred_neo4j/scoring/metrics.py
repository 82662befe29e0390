"""The metrics are the files in `cypher/metrics/`. Each describes itself in its opening comment."""

import re
from dataclasses import dataclass
from functools import cache

from linkpred_neo4j.errors import NotFoundError
from linkpred_neo4j.templates import FOLDER


@dataclass(frozen=True)
class Metric:
    """A way to score pairs.

    Its `family` says what its evidence is: shared `neighbours`, `degrees`, `walks`, or the parts
    of a trained `model`.
    """

    name: str
    file: str
    summary: str
    formula: str
    use: str
    source: str
    family: str
    # Only walks of odd length count, so it never joins two nodes on one side of a two-mode network.
    odd_hops: bool = False
    # Its paths may not pass through either end, so each pair is scored alone.
    simple_paths: bool = False
    # It adds a positive term for each shared neighbour, the same from either end.
    symmetric_sum: bool = False
    breaks_ties: bool = False
    refuses_strengths: bool = False
    attributes_only: bool = False


@cache
def metrics(folder: str = "metrics") -> dict[str, Metric]:
    """Read every metric's header. The simpler families come first."""
    found = []
    for path in (FOLDER / folder).glob("*.cypher"):
        text = path.read_text("utf-8")
        header = dict(re.findall(r"^// ([^:\n]+): (.*)$", text, re.MULTILINE))
        traits = dict.fromkeys(re.findall(r"\w+", header.get("Traits", "")), True)
        summary = text.partition("\n")[0].partition(": ")[2]
        about = (header.get(key, "") for key in ("Formula", "Use", "Source"))
        formula, use, source = about
        file, family = f"{folder}/{path.name}", header.get("Family", "neighbours")
        found.append(Metric(path.stem, file, summary, formula, use, source, family, **traits))
    families = ["neighbours", "degrees", "walks", "model"]
    found.sort(key=lambda one: (families.index(one.family), one.name))
    return {one.name: one for one in found}


def metric_named(name: str) -> Metric:
    """Find a metric, however its name is cased or hyphenated."""
    spelling = name.strip().lower().replace("-", "_").replace("neighbour", "neighbor")
    found = metrics().get(name) or metrics().get(spelling)
    if not found:
        raise NotFoundError(f"There is no metric {name!r}. Choose from: {', '.join(metrics())}.")
    return found


def fallbacks() -> list[Metric]:
    """What to try, in order, for a node that has no candidates."""
    return list(metrics("fallbacks").values())
