"""The features of the learned metrics: their names, their meaning, and which a model uses.

Their formulas are in `cypher/features/`. A stored model lists these names, so a feature whose
meaning changes needs a new name. In the words, `{x}` and `{y}` stand for the two nodes.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self

from linkpred_neo4j.scoring.options import Options
from linkpred_neo4j.storing.description import Description, Shape
from linkpred_neo4j.templates import FOLDER, render

LEARNED = ("learned", "learned_pairs")
# How many attributes get features of their own. The rest count only in the totals.
MOST_ATTRIBUTES = 8
# Unless --half-life is given, a link's strength halves in this fraction of the history.
HALF_LIFE = 0.05

Words = dict[str, str]


def _for_ends(words: Words, ends: str = "xy") -> Words:
    return {
        f"{end}_{name}": text.replace("{end}", f"{{{end}}}")
        for end in ends
        for name, text in words.items()
    }


def _to_best(words: Words, *names: str) -> Words:
    return {f"{name}_to_best": f"{words[name]}, against the best of {{x}}" for name in names}


_SURROUNDINGS = {
    "neighbor_degree": "mean links of the neighbours of {end}",
    "two_hop_nodes": "nodes two links from {end}",
    "clustering": "how far the neighbours of {end} are linked to each other",
}
_TWO_HOPS = {
    "common_neighbors": "shared neighbours",
    "adamic_adar": "shared neighbours, busy ones counting a little less",
    "resource_allocation": "shared neighbours, busy ones counting less",
    "jaccard": "fraction of their neighbours that they share",
    "cosine": "shared neighbours, against both degrees",
    "overlap": "shared neighbours, against the smaller degree",
    "rarest_neighbor": "1 / the links of the least linked shared neighbour",
    "allocation_for_x": "resource allocation for each link of {x}",
    "allocation_for_y": "resource allocation for each link of {y}",
}
_LINKS = {
    **_for_ends({"degree": "links of {end}"}),
    "preferential_attachment": "the two degrees multiplied",
    "three_hop_paths": "paths of three links",
    "three_hop_density": "paths of three links, against both degrees",
    "l3": "paths of three links, busy ones counting less",
    "l3_for_degrees": "l3, against both degrees",
    "three_step_walk": "chance that three random steps from {x} end at {y}",
    "three_step_walk_back": "chance that three random steps from {y} end at {x}",
    "likeness": "total likeness of {x} to the neighbours of {y}",
    "mean_likeness": "mean likeness of {x} to the neighbours of {y}",
    "greatest_likeness": "likeness of {x} to the most similar neighbour of {y}",
}
_CLOSE = {"close_likeness": "neighbours of {y} that are very like {x}"}
_STRENGTH = {
    "strong_two_hops": "shared neighbours, by how strong and recent their links are",
    "strong_three_hops": "paths of three links, by how strong and recent they are",
}
_TIME = _for_ends(
    {
        "activity_1": "contacts of {end} in about the last 1% of the history",
        "activity_5": "contacts of {end} in about the last 5% of the history",
        "activity_25": "contacts of {end} in about the last 25% of the history",
        "new_links": "recent new links of {end}",
        "newness": "fraction of the links of {end} that are new",
        "silence": "time since the last event of {end}, as a fraction of the history",
        "age": "time since the first event of {end}, as a fraction of the history",
    }
)
_DIRECTION = {
    "x_out_degree": "links from {x}",
    "x_in_degree": "links to {x}",
    "y_out_degree": "links from {y}",
    "shared_out": "nodes that both point to",
    "paths_back": "nodes that lead from {y} to {x}",
    "y_in_degree": "links to {y}",
    "paths_out": "nodes that lead from {x} to {y}",
    "shared_in": "nodes that point to both",
}
_ATTRIBUTES = {
    "shared_attributes": "shared attributes",
    "rare_attributes": "shared attributes, common ones counting less",
    "liked_attributes": "how usual the attributes of {y} are among the neighbours of {x}",
}

_GROUPS: dict[str, dict[str, Words]] = {
    "learned": {
        "links": _LINKS
        | _CLOSE
        | _for_ends(_SURROUNDINGS, "x")
        | _to_best(_LINKS, "three_hop_paths", "l3", "three_step_walk")
        | _to_best(_LINKS | _CLOSE, "likeness", "greatest_likeness", "close_likeness"),
        "two_hops": _TWO_HOPS
        | _to_best(_TWO_HOPS, "common_neighbors", "resource_allocation")
        | {
            "circle": "total likeness of {x} to the shared neighbours",
            "mean_circle": "mean likeness of {x} to the shared neighbours",
        },
        "strength": _STRENGTH
        | _to_best(_STRENGTH, *_STRENGTH)
        | {
            "strong_second_link": "how strong and recent the links of {y} to shared neighbours are",
            "strong_third_link": "how strong and recent the links of {y} to nodes like {x} are",
            "mean_third_link": "mean strength of the links of {y} to nodes like {x}",
        },
    },
    "learned_pairs": {
        "links": _LINKS
        | _for_ends(
            _SURROUNDINGS
            | {
                "least_neighbor_degree": "links of the least linked neighbour of {end}",
                "greatest_neighbor_degree": "links of the best linked neighbour of {end}",
                "neighbor_attention": "mean share that {end} has of its neighbours' links",
                "region": "nodes at which seven links from {end} can end, up to 50",
            }
        )
        | {
            "shortest_path": "1 / the distance between them",
            "likeness_back": "total likeness of {y} to the neighbours of {x}",
            "mean_likeness_back": "mean likeness of {y} to the neighbours of {x}",
            "greatest_likeness_back": "likeness of {y} to the most similar neighbour of {x}",
            "four_step_walk": "random walks of four links between them",
            "ring_overlap": "overlap of the nodes two links from each",
        },
        "two_hops": _TWO_HOPS,
        "strength": _STRENGTH,
        "order": {"x_is_source": "whether {x}, which has fewer links, is the source"},
    },
}


@dataclass(frozen=True)
class Recipe:
    """What one model looks at. It is stored with the model, so serving repeats training."""

    metric: str
    groups: tuple[str, ...]
    attributes: tuple[str, ...] = ()
    # The length of the history that it was trained on, if it uses times.
    span: float | None = None

    @classmethod
    def choose(cls, metric: str, net: Description, options: Options, span: float | None) -> Self:
        """Use whatever the network has."""
        has = {
            "links": True,
            "two_hops": not net.two_mode,
            "strength": net.weighted or span or options.strengths,
            "order": metric == "learned_pairs" and (net.two_mode or options.direction),
            "time": span,
            "direction": net.directed and not net.two_mode,
            "attributes": net.attributes,
        }
        groups = tuple(group for group, present in has.items() if present)
        return cls(metric, groups, net.attributes[:MOST_ATTRIBUTES], span)

    @classmethod
    def stored(cls, metric: str, summary: Mapping[str, Any]) -> Self:
        return cls(metric, tuple(summary["groups"]), tuple(summary["attributes"]), summary["span"])

    def gives(self, features: list[str]) -> bool:
        """Whether this release works out the very features that a model was trained on."""
        return list(self.words) == features

    def summary(self) -> dict[str, Any]:
        return {
            "features": list(self.words),
            "groups": list(self.groups),
            "attributes": list(self.attributes),
            "span": self.span,
        }

    @property
    def named(self) -> dict[str, Words]:
        """Give each group's features. A group that this release does not know has none."""
        attributes = dict(_ATTRIBUTES)
        for number, attribute in enumerate(self.attributes, 1):
            attributes[f"same_attribute_{number}"] = f"1 / how many have their shared {attribute}"
            attributes[f"liked_attribute_{number}"] = (
                f"fraction of the neighbours of {{x}} with the {attribute} of {{y}}"
            )
        known = _GROUPS[self.metric] | {"time": _TIME, "direction": _DIRECTION}
        return {group: (known | {"attributes": attributes}).get(group, {}) for group in self.groups}

    @property
    def words(self) -> Words:
        """Give every feature, in the order in which the trees number them."""
        return {name: text for group in self.named.values() for name, text in group.items()}


class Features(NamedTuple):
    """A subquery that yields `candidate` and its `features`, with the parameters that it adds."""

    cypher: str
    parameters: dict[str, Any]


def compose_features(recipe: Recipe, context: Mapping[str, Any]) -> Features:
    """Write the features' subquery for a frame that is being rendered with this `context`."""
    net: Description = context["net"]
    options: Options = context["options"]
    parameters = {
        "span": recipe.span,
        "attributes": list(recipe.attributes),
        "featureNames": list(recipe.words),
        "featureWords": list(recipe.words.values()),
    }
    if recipe.span and not options.half_life:
        parameters["halfLife"] = HALF_LIFE * recipe.span
        options = replace(options, half_life=HALF_LIFE * recipe.span)
    # Attributes have features of their own, so here they are not neighbours.
    links = replace(net, attributes=())
    plain = not {"strength", "direction"} & set(recipe.groups) and not options.direction
    as_of = options.as_of is not None
    fresh, bare = context["shape"].fresh, context["shape"].bare and not net.attributes
    shape = Shape.of(links, fresh=fresh, bare=bare, plain=plain, as_of=as_of)
    scope = "targets, known" if context["frame"] == "features" else "known"
    own = {
        "net": links,
        "shape": shape,
        "options": options,
        "recipe": recipe,
        "formula": _formula,
        "features_scope": "targets" if context["asked"] else scope,
    }
    parts = ("features_shortlist", "features_extras")
    return Features(render(f"features/{recipe.metric}", parts, **{**context, **own}), parameters)


def _formula(metric: str, variable: str, **instead: str) -> str:
    """Give the expression that a metric's file binds to `variable`, with some names replaced."""
    return re.sub(r"\w+", lambda name: instead.get(name[0], name[0]), _bound(metric, variable))


@cache
def _bound(metric: str, variable: str) -> str:
    text = (FOLDER / "metrics" / f"{metric}.cypher").read_text("utf-8")
    (expression,) = re.findall(rf"^WITH (?:[\w*]+, )+(.+) AS {variable}$", text, re.MULTILINE)
    # What a template adds to the formula is for options that features treat in their own way.
    return "(" + re.sub(r"\{\{.*?\}\}", "", expression) + ")"
