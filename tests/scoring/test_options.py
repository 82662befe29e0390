"""Every metric, under combinations of options, against an independent matrix calculation."""

import random
from functools import partial
from itertools import permutations

import networkx as nx
import pytest

from tests.reference import METRICS, TWO_HOP, WALKS, Reference

COLUMNS = {"type": 3, "time": 4, "weight": 5}
TYPES = {"FRIEND": 2.0, "work mate": 0.5}

SETTINGS = {
    "clean": ({"clean": True}, {"max_length": 4}),
    "clean and weighted": ({"clean": True}, {"weighted": True, "popularity_penalty": 0.5}),
    "repeats": ({}, {"beta": 0.2, "restart": 0.3}),
    "types and decay": ({}, {"type_weight": TYPES, "half_life": 7, "as_of": 30, "max_degree": 5}),
    "the past, without hubs": ({"trust": True}, {"as_of": 25, "max_degree": 4}),
    "out": ({"directed": True, "attributes": True}, {"direction": "out", "half_life": 20}),
    "shared-in": ({"directed": True, "trust": True}, {"direction": "shared-in"}),
    "shared-out": ({"directed": True}, {"direction": "shared-out", "weighted": True}),
}


def setting_of(name):
    """Walks take three steps unless the setting says otherwise: each more is slow to plan."""
    graph, options = SETTINGS[name]
    return graph, {"max_length": 3} | options


def random_rows(seed, clean=False):
    """Events among 14 nodes, with repeats, mirror images, loops and weights of 0 and below."""
    chance = random.Random(seed)
    rows = []
    for _ in range(34):
        ends = str(chance.randrange(14)), str(int(14 * chance.random() ** 2))
        type = "FRIEND" if clean else chance.choice(list(TYPES))
        row = (*ends, type, chance.randrange(1, 40), chance.choice([1, 1, 2, 0.5, 3, 0, -1]))
        if clean and any({*ends} == {*other[:2]} for other in rows):
            continue
        rows.append(row)
        if not clean:
            again = [row, (*ends[::-1], *row[2:]), (*row[:3], chance.randrange(1, 40), 2)]
            rows += chance.sample(again, chance.choice([0, 0, 1, 2]))
    return rows


def applicable(options):
    refused = set()
    if {"weighted", "type_weight", "half_life"} & set(options):
        refused.add("shortest_path")
    if options.get("direction", "out") != "out":
        refused.update(WALKS)
    return [metric for metric in METRICS if metric not in refused]


def check(network, reference, options, metrics=None):
    """`suggest`, `score` and `explain` all give the reference's scores."""
    people = reference.people
    pairs = list(permutations(people, 2))
    for metric in metrics or applicable(options):
        found = network.suggest(people, metric=metric, top=3, fallback=False, **options)
        wanted = [(node, *row) for node in people for row in reference.ranking(metric, node, 3)]
        assert [(row.node, row.candidate) for row in found] == [row[:2] for row in wanted], metric
        assert [row.score for row in found] == pytest.approx([row[2] for row in wanted], rel=1e-9)

        scores = reference.scores(metric)
        expected = [scores[reference.index[a], reference.index[b]] for a, b in pairs]
        scored = network.score(pairs=pairs, metric=metric, **options)
        assert [row.score for row in scored] == pytest.approx(expected, rel=1e-9), metric

        if metric in ("jaccard", "resource_allocation", "katz"):
            for row in found[:4]:
                evidence = network.explain(row.node, row.candidate, metric=metric, **options)
                assert sum(one.contribution for one in evidence) == pytest.approx(row.score)
                if metric in TWO_HOP:
                    parts = {one.via: one.contribution for one in evidence}
                    strongest = list(parts.values())[:3]
                    assert [parts[via] for via in row.via] == pytest.approx(strongest)


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_loaded_network_matches_the_definitions(graph_of, setting):
    graph, options = setting_of(setting)
    for seed in range(2):
        rows = random_rows(f"{setting}{seed}", graph.get("clean"))
        people = sorted({end for row in rows for end in row[:2]})
        cities = {node: f"c{int(node) % 4}" for node in people[:9] if graph.get("attributes")}
        nodes = [[{"id": node, "city": city} for node, city in cities.items()]]
        extra = {"nodes": nodes, "attribute": "city"} if cities else {}
        network = graph_of(rows, directed=graph.get("directed"), **COLUMNS, **extra)
        trust = {people[0]: 0.5, people[1]: 0.25} if graph.get("trust") else {}
        for node, weight in trust.items():
            network.trust(node, weight)
        reference = Reference(
            rows,
            directed=graph.get("directed"),
            attributes=[(node, f"city={city}") for node, city in cities.items()],
            trust=trust,
            **options,
        )

        check(network, reference, options)


@pytest.mark.parametrize("setting", ["repeats", "types and decay", "shared-in"])
def test_an_attached_graph_matches_the_definitions(db, cypher, name, setting):
    graph, options = setting_of(setting)
    rows, label = random_rows(setting), f"{name} Person"
    people = sorted({end for row in rows for end in row[:2]})
    cypher(f"UNWIND $ids AS id CREATE (:`{label}` {{`my key`: toInteger(id)}})", ids=people)
    cypher(
        f"""UNWIND $rows AS row
        MATCH (a:`{label}` {{`my key`: toInteger(row[0])}})
        MATCH (b:`{label}` {{`my key`: toInteger(row[1])}})
        CREATE (a)-[:$(row[2]) {{at: row[3], w: row[4]}}]->(b), (a)-[:OTHER]->(b)""",
        rows=rows,
    )
    cypher(f"CREATE (s:`{name} Stranger`) WITH s MATCH (a:`{label}`) CREATE (a)-[:FRIEND]->(s)")
    try:
        network = db.attach(
            label, key="my key", type=TYPES, weight="w", time="at", directed=graph.get("directed")
        )
        trust = {people[0]: 0.5} if graph.get("trust") else {}
        for node, weight in trust.items():
            network.trust(node, weight)

        check(
            network,
            Reference(rows, directed=graph.get("directed"), trust=trust, **options),
            options,
        )
    finally:
        db.drop(label)
        cypher(f"MATCH (n:`{label}`|`{name} Stranger`) DETACH DELETE n")


def test_strengths_of_one_give_the_plain_scores(graph_of):
    network = graph_of([(*row[:2], 1) for row in random_rows(1, clean=True)], weight=3)

    for metric in applicable({"weighted": True}):
        ask = partial(network.suggest, all=True, metric=metric, max_length=3, fallback=False)
        plain, weighted = ask(), ask(weighted=True)
        assert [row.candidate for row in weighted] == [row.candidate for row in plain]
        assert [row.score for row in weighted] == pytest.approx([row.score for row in plain])


@pytest.mark.parametrize("clean", [True, False])
def test_skipping_large_candidates_changes_no_ranking(graph_of, clean):
    # Degrees run from 4 to over 256, so that each of the bounds on a size has its turn.
    chance = random.Random(1)
    graph = nx.powerlaw_cluster_graph(300, 4, 0.5, seed=1)
    graph.add_edges_from((hub, other) for hub in (298, 299) for other in range(hub % 9, 270))
    rows = [(str(a), str(b), "FRIEND", 1, chance.choice([0.5, 1, 4])) for a, b in graph.edges]
    rows += [] if clean else [(*row[:2], "work mate", 1, 1) for row in rows[::3]]
    options = {"weighted": True} if clean else {}
    network, reference = graph_of(rows, **COLUMNS), Reference(rows, **options)
    nodes = [*reference.people[::12], "298"]

    for metric in ("jaccard", "cosine"):
        found = network.suggest(nodes, metric=metric, top=3, **options)

        wanted = [(node, row[0]) for node in nodes for row in reference.ranking(metric, node, 3)]
        assert [(row.node, row.candidate) for row in found] == wanted


def test_a_relationship_of_another_type_is_no_part_of_a_degree(graph_of, cypher, name):
    network = graph_of("a-b b-c")
    assert network.score("a", "c") == 1 / 2

    cypher(f"MATCH (b:Linkpred_{name} {{id: 'b'}}) CREATE (b)-[:OTHER]->(b)")

    assert network.score("a", "c") == 1 / 2
