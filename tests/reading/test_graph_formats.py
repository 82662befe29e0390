import csv
import os
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkpred_neo4j.errors import InputError, LinkpredError

FORMATS = Path(os.environ.get("LINKPRED_DATA", "absent"), "formats")

SAMPLES = {
    "a.net": '*Vertices 4\n1 "n one"\n2 "b"\n3 "c"\n4 "d"\n*Arcs\n1 2\n*Edgeslist\n2 3 4\n',
    "a.paj": "*Partition kind\n*Vertices 3\n7\n8\n9\n*Network n\n"
    '*Vertices 3 1\n*Matrix :1 "likes"\n0 2\n',
    "a.mtx": "%%MatrixMarket matrix array real symmetric\n2 2\n0\n1.5\n0\n",
    "a.gml": 'graph [ node [ id 1 label "A&amp;B" graphics [ x 1 ] ] node [ id 2 label "é" ]\n'
    "edge [ source 1 target 2 value 3 ] edge [ source 1 target 2 ] ]",
    "a.gexf": '<gexf><graph><nodes><node id="1" label="A"/><node id="2" label="A"/></nodes><edges>'
    '<edge source="1" target="2" kind="met"><spells><spell start="2001"/><spell start="2003"/>'
    "</spells></edge></edges></graph></gexf>",
    "a.graphml": '<graphml><key id="k" for="edge" attr.name="weight"><default>4</default></key>'
    '<graph edgedefault="directed"><edge source="b" target="a"/><node id="a"/><node id="b">'
    "<data><y:ShapeNode><y:NodeLabel>Bob</y:NodeLabel></y:ShapeNode></data></node></graph></graphml>",
    "a.json": '{"nodes": [{"id": "a"}, {"id": 2}], "links": [{"source": "a", "target": 2}]}',
    "a.csv": 'source,target,weight,time\n"a,x",b,1.5,14/03/2024\nb,c,2,2024-01-01\n',
}


@pytest.fixture
def sample(read):
    return lambda name: read(SAMPLES[name], name)


def test_pajek_reads_lists_beside_arcs(sample):
    seen = sample("a.net")

    assert sorted(seen.links) == ["b-c", "b-d", "c-b", "d-b", "n one-b"]
    assert (seen.directed, seen.weighted) == (True, False)


def test_pajek_vertices_need_not_be_listed(read):
    seen = read("*Vertices 4\n*Edges\n1 2\n2 3\n", "a.net")

    assert (seen.ids, seen.links) == (["1", "2", "3", "4"], ["1-2", "2-3"])


def test_a_pajek_project_brings_sides_relations_and_partitions(sample):
    seen = sample("a.paj")

    assert seen.events == [("1", "3", "likes", None, 2)]
    assert [(side, data["kind"]) for side, *_, data in seen.nodes] == [(0, "7"), (1, "8"), (1, "9")]


def test_matrix_market_reads_dense_and_oblong_matrices(sample, read):
    oblong = read("%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 1\n")

    assert sample("a.mtx").events == [("1", "2", None, None, 1.5)]
    assert (oblong.two_mode, oblong.ids, oblong.links) == (True, ["1", "1", "2"], ["1-1"])


def test_gml_keeps_repeated_edges_and_their_values(sample):
    seen = sample("a.gml")

    assert (seen.ids, seen.weights) == (["A&B", "é"], [1, 3])


def test_vertices_that_share_a_label_stay_apart(sample):
    assert [node[1:3] for node in sample("a.gexf").nodes] == [("A (1)", "A"), ("A (2)", "A")]


def test_each_spell_of_a_gexf_edge_is_an_event(sample):
    assert [event[2:4] for event in sample("a.gexf").events] == [("met", 2001), ("met", 2003)]


def test_graphml_brings_defaults_and_drawn_labels(sample):
    assert sample("a.graphml").events == [("Bob", "a", None, None, 4)]


@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gexf, nx.write_gml, nx.write_pajek])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_what_networkx_writes_reads_as_the_graph_itself(see, tmp_path, write, kind):
    graph = kind([("Zoë", "Ann Lee", {"weight": 0.5}), ("Ann Lee", "<b>", {"weight": 2})])
    graph.add_node("alone")
    write(graph, tmp_path / "graph")

    seen, expected = see(tmp_path / "graph"), see(graph)

    assert (seen.ids, seen.events) == (expected.ids, expected.events)
    assert seen.directed == graph.is_directed()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("*Vertices 2\n*Edges\n1 3\n", "line 3: there is no vertex 3"),
        ("*Vertices 2\n*Edges\n1 2 1x\n2 1 1", "line 3: the weight '1x'"),
        ("*Vertices 3 1\n*Edges\n2 3\n", "line 3.*same side"),
        ("*Vertices 2\n*Matrix\n0 1\n", "ends after 2"),
        ("*Vertices 99999999999\n", "limit is 10,000,000"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 1\n", "announces 2"),
        ("graph [ node [ id 1 ]\nnode [ id 1 ] ]", "line 2: two nodes have the id '1'"),
        ("graph [ node [ id 1 ]", "ends too soon"),
        ("graph [" + " a [" * 200, "limit of 100"),
        ("<graphml>" + "<a>" * 200, "limit of 100"),
        ("<graphml>\n<graph></graphml>", "line 2: the XML is broken"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><graphml>&e;</graphml>', "declares the entity 'e'"),
        ("<html></html>", "neither GraphML nor GEXF"),
    ],
)
def test_a_faulty_graph_file_says_where(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=15, deadline=None, derandomize=True)
@given(data=st.data())
def test_a_damaged_file_gives_a_sound_network_or_a_named_error(see, tmp_path_factory, name, data):
    text = SAMPLES[name]
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 9))
    path = tmp_path_factory.mktemp("damaged") / name
    path.write_bytes(
        (text[:start] + data.draw(st.text('"[]*<>,-19 \n\0é', max_size=3)) + text[end:]).encode()
    )

    try:
        seen = see(path)
    except LinkpredError as error:
        assert name in str(error)
    else:
        assert all(seen.ids)
        assert len({node[:2] for node in seen.nodes}) == len(seen.nodes)


def published():
    if not FORMATS.is_dir():
        return []
    return list(csv.DictReader((FORMATS / "expected.csv").read_text("utf-8").splitlines()))


@pytest.mark.parametrize("row", published(), ids=lambda row: row["file"])
def test_published_files_give_their_known_counts(see, row):
    path, directed = FORMATS / row["file"], row["directed"] == "yes"
    nodes = [] if path.parent == FORMATS else sorted(set(path.parent.iterdir()) - {path})

    seen = see(path, nodes=nodes, directed=directed if row["direction_in_file"] == "no" else None)

    assert len(seen.nodes) == int(row["nodes"])
    assert len({event[:2] for event in seen.events}) == int(row["edges"])
    assert (seen.directed, seen.two_mode) == (directed, bool(row["two_mode"]))
    assert seen.report.rows == int(row["edge_records"])
    assert seen.report.self_loops == int(row["self_loop_records"])


def test_a_misspelt_symmetry_is_refused_and_not_read_as_directed(read):
    with pytest.raises(InputError, match=r"line 1.*'symetric'"):
        read("%%MatrixMarket matrix coordinate pattern symetric\n2 2 1\n2 1\n", "m.mtx")
