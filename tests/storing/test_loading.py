"""Loading, replacing, dropping and exporting whole networks."""

import json
import re
from collections import Counter

import networkx as nx
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import linkpred_neo4j as lp
from linkpred_neo4j.storing import events as stored_events
from linkpred_neo4j.storing import jobs, staging
from linkpred_neo4j.storing.indexes import indexed
from linkpred_neo4j.storing.statements import statement
from tests.storing.stored import check_facts, events, everything, leftovers, pairs, suggested

CALLS = """source,target,type,time,weight
ann,bob,CALL,2024-01-02,2
ann,bob,CALL,2024-01-02,2
ann,bob,CALL,2024-01-01 10:30:00.25,0.1
ann,bob,CALL,,7
bob,ann,TEXT,2024-03-01,-1
bob,=cy,CALL,,1
"""
PEOPLE = """id,name,city,age
ann,Ann Lee,Oslo,31
ann,,Bergen,
bob,,Oslo,
loner,Lo Ner,,40
"""


@pytest.fixture
def file_of(tmp_path):
    def write(text, name="links.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_load_reports_what_became_of_each_row(cli, name):
    rows = "source,target\na,b\nb,a\nb,c\nc,c\nd,\n"

    done = cli("load", "-", "-n", name, "--replace", input=rows)

    assert done.stdout == (
        f"Loaded '{name}': 3 nodes and 2 links from 5 rows "
        "(1 repeat merged, 1 self-loop dropped, 1 skipped).\n"
    )
    assert "line 6" in done.stderr


def test_a_network_is_overwritten_only_when_asked(db, graph_of, name, file_of):
    network = graph_of("a-b")

    with pytest.raises(lp.InputError, match=r"already exists.*--replace"):
        db.load(file_of("x,y\ny,z\n", f"{name}.csv"))
    with pytest.raises(lp.InputError, match="your own"):
        db.demo(name)
    with pytest.raises(lp.InputError, match="Choose one"):
        db.load([("x", "y")], name, append=True, replace=True)

    assert pairs(network) == {"a-b"}


def test_the_demo_replaces_itself_until_the_user_replaces_it(db, graph_of, name):
    graph_of("a-b").drop()
    assert db.demo(name).info().links == db.demo(name).info().links > 30

    graph_of("a-b")
    with pytest.raises(lp.InputError, match="your own"):
        db.demo(name)


def test_networks_touch_neither_each_other_nor_the_users_data(db, cypher, graph_of, name):
    cypher("CREATE (:Bystander {id: 'a'})-[:LINK]->(:Bystander {id: 'b'})")
    first, second = graph_of("a-b b-c"), db.load([("a", "b"), ("b", "z")], f"{name} ")
    first.dismiss("a", "c")
    first.trust("b", 0.5)
    assert suggested(second, "a") == {"z": 0.5}
    assert {name, second.name} <= {one.name for one in db.networks()}

    first.drop()

    assert pairs(second) == {"a-b", "b-z"}
    assert (f"Linkpred_{name} ", "id") in indexed(db.connection)
    assert (f"Linkpred_{name}", "id") not in indexed(db.connection)
    assert not cypher("MATCH (record {network: $name}) RETURN record", name=name)
    assert not leftovers(cypher, name)
    with pytest.raises(lp.NotFoundError, match="dropped"):
        first.info()
    second.drop()
    assert len(cypher("MATCH (a:Bystander)-[:LINK]->(b) DETACH DELETE a, b RETURN 1")) == 1


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_tables_in_memory_load(graph_of, make):
    network = graph_of(make({"source": [1, 2], "target": [2, 3], "weight": [0.5, 4.0]}))

    assert events(network) == {("1", "2", "LINK", None, 0.5): 1, ("2", "3", "LINK", None, 4): 1}


def test_a_networkx_graph_brings_its_direction_and_isolated_nodes(graph_of):
    graph = nx.MultiDiGraph([("b", "a"), ("b", "a"), ("a", "b")])
    graph.add_node("loner", city="Oslo")

    network = graph_of(graph)

    assert (network.info().nodes, network.info().links, network.info().directed) == (3, 2, True)
    assert events(network)["b", "a", "LINK", None, 1] == 2
    assert everything(network)["nodes"][0, "loner", None] == {"city": "Oslo"}


def test_user_1_is_not_taken_for_item_1_unless_said(graph_of, file_of):
    file = file_of("user,item\n1,1\n1,2\n2,2\n")

    with pytest.raises(lp.InputError, match="'1' is under both 'user' and 'item'"):
        graph_of(file)
    assert graph_of(file, two_mode=False).report.self_loops == 2
    assert graph_of(file, two_mode=True).info().sides == [2, 2]


def test_a_link_keeps_every_event_even_those_with_no_time(graph_of, file_of):
    network = graph_of(file_of(CALLS))

    assert events(network)["ann", "bob", "CALL", 1704153600, 2] == 2
    assert events(network)["ann", "bob", "CALL", None, 7] == 1
    # Before any dated event, only the undated ones count: 7 * 1 through Bob.
    options = {"metric": "common_neighbors", "weighted": True, "as_of": "2020-01-01"}
    assert suggested(network, "ann", **options) == {"=cy": 7}
    check_facts(network)


def test_a_link_with_very_many_events_is_scored_in_one_pass(db, graph_of):
    count = 100_000
    calls = pd.DataFrame({"source": "a", "target": ["b"] * count + ["c"], "time": 7})
    network = graph_of(calls)
    query = network.query("common_neighbors", "b", half_life=1)

    summary = db.connection.driver.execute_query(
        f"PROFILE {query.cypher}", query.parameters
    ).summary

    assert suggested(network, "b", metric="common_neighbors", half_life=1) == {"c": count}
    hits = re.search(r"accesses: (\d+)", summary.profile["args"]["string-representation"])
    assert int(hits[1]) < count


def test_small_batches_store_and_delete_the_same_network(graph_of, cypher, name, monkeypatch):
    rows = [("hub", f"n{n % 9}", n % 4 + 1.0) for n in range(30)] + [("n1", "n2", 1.0)]
    monkeypatch.setattr(staging, "VALUE_BATCH", 5)
    monkeypatch.setattr(jobs, "NODES_AT_ONCE", 3)
    monkeypatch.setattr(jobs, "LINKS_AT_ONCE", 2)

    network = graph_of(rows, weight=3)
    assert events(network) == Counter((a, b, "LINK", None, weight) for a, b, weight in rows)

    graph_of("a-b")
    assert not leftovers(cypher, name)


def test_the_cost_of_a_batch_does_not_grow_with_the_network(db, graph_of):
    def plan(query, **context):
        with db.connection.driver.session(notifications_min_severity="OFF") as session:
            summary = session.run(f"EXPLAIN {statement(query, **context)}").consume()
        return summary.plan["args"]["string-representation"]

    graph_of([("hub", f"n{n}") for n in range(200)])

    assert "Eager" not in plan("nodes_of_load", labels=["A", "B"])
    for query in ("links_between", "part_pairs"):
        assert "Expand(Into)" in plan(query), query
    for query in ("create_links", "update_links", "delete_links", "delete_nodes"):
        assert "Scan" not in plan(query, type="LINK", keys=[]), query


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([("a", "b", "LINKPRED_HAS")], {"type": 3}, "cannot be the type"),
        ([("a", "b", f"T{n}") for n in range(1001)], {"type": 3}, "1,001 different types"),
        ([("a", "b")] * 11, {}, "11 events"),
        (
            [("a", "b")],
            {"nodes": pd.DataFrame({"id": ["a"], "bio": ["é" * 4000]}), "attribute": "bio"},
            "8,000 bytes",
        ),
    ],
)
def test_what_cannot_be_stored_is_refused_before_anything_is(
    db, graph_of, name, rows, options, message, monkeypatch
):
    monkeypatch.setattr(stored_events, "MOST_EVENTS", 10)
    network = graph_of("x-y")

    for mode in ("replace", "append"):
        with pytest.raises(lp.InputError, match=message):
            db.load(rows, name, **options, **{mode: True})

    assert pairs(network) == {"x-y"} and network.info().nodes == 2


@pytest.mark.parametrize("bad", ["  ", "x" * 201, "a\0b", "\udcff"])
def test_a_name_that_cannot_be_stored_is_refused(db, bad):
    with pytest.raises(lp.InputError, match="cannot name a network"):
        db.load([("a", "b")], bad)


@pytest.mark.parametrize(
    ("links", "options"),
    [
        (CALLS, {"directed": True}),
        (CALLS, {}),
        ("id,item\nann,ann\nann,tea\nbob,tea\nbob,tea\n", {"two_mode": True}),
        (
            "group,member,year\ng,ann,2001\ng,bob,2001\nh,bob,2003\nh,ann,2003\ni,cy,2004\n",
            {"groups": True},
        ),
    ],
    ids=["directed", "undirected", "two-mode", "groups"],
)
def test_a_lossless_export_loads_back_the_same(graph_of, file_of, tmp_path, links, options):
    people = file_of(PEOPLE, "people.csv")
    network = graph_of(
        file_of(links), nodes=people, attribute="city", source=1, target=2, **options
    )
    before, counts = everything(network), (network.info().nodes, network.info().links)
    assert before["nodes"][0, "loner", "Lo Ner"] == {"age": "40"} and len(before["features"]) == 3
    check_facts(network)

    network.export(tmp_path / "all.linkpred")
    again = graph_of(tmp_path / "all.linkpred")

    assert everything(again) == before
    assert (again.info().nodes, again.info().links) == counts


@pytest.mark.parametrize(
    "format", ["csv", "tsv", "json", "jsonl", "parquet", "graphml", "linkpred"]
)
def test_every_format_keeps_the_events(graph_of, file_of, tmp_path, format):
    network = graph_of(file_of(CALLS))
    before = events(network)

    network.export(tmp_path / "plain", format=format)

    assert events(graph_of(tmp_path / "plain")) == before


def test_export_prints_the_format_that_is_asked_for(cli, graph_of, name):
    graph_of("a-b")

    done = cli("export", "-n", name, "--format", "json")

    assert json.loads(done.stdout) == [{"source": "a", "target": "b"}]


@pytest.mark.parametrize(
    ("file", "options"),
    [("a.graphml", {}), ("a.xyz", {}), ("a.csv", {"lossless": True}), ("a", {"format": "xml"})],
)
def test_a_failed_export_leaves_no_file(graph_of, tmp_path, file, options):
    network = graph_of([("a", "b"), ("b", "bell\a")])

    with pytest.raises(lp.InputError):
        network.export(tmp_path / file, **options)

    assert not list(tmp_path.iterdir())
