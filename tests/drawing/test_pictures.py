"""What the pictures show, and the files that they make."""

import math
from itertools import combinations
from types import SimpleNamespace
from xml.etree import ElementTree

import matplotlib
import networkx as nx
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

import linkpred_neo4j as lp
from linkpred_neo4j.drawing import style
from linkpred_neo4j.drawing.evaluation import MEASURES, EvaluationPicture

FRIENDS = "Ann-Bob Bob-Zoe Ann-Hub Hub-Eve Hub-Dan Hub-Kim Ann-Kim Zoe-Far"


def ids(picture):
    return {key.id for key in picture.scene.names}


def links(picture):
    return {f"{a.id}-{b.id}" for a, b in picture.scene.links}


def predicted(picture):
    return {(one.source.id, one.target.id): one.row.score for one in picture.scene.predictions}


def texts_in(path):
    return [one.text for one in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_a_node_is_drawn_with_its_suggestions_and_only_the_neighbours_that_explain_them(graph_of):
    picture = graph_of(FRIENDS).plot("Ann")

    assert predicted(picture) == {("Ann", "Zoe"): 0.5, ("Ann", "Dan"): 0.25, ("Ann", "Eve"): 0.25}
    assert links(picture) == {"Ann-Bob", "Bob-Zoe", "Ann-Hub", "Dan-Hub", "Eve-Hub"}
    assert picture._repr_png_().startswith(b"\x89PNG")


def test_a_walk_is_drawn_as_its_whole_path(graph_of):
    picture = graph_of("a-b b-c c-d d-e").plot("a", metric="katz", max_length=3)

    assert list(predicted(picture)) == [("a", "c"), ("a", "d")]
    assert links(picture) == {"a-b", "b-c", "c-d"}


def test_a_score_that_has_no_paths_says_that_the_links_are_only_context(graph_of):
    picture = graph_of(FRIENDS).plot("Ann", metric="preferential_attachment", top=1)

    assert predicted(picture) == {("Ann", "Zoe"): 3 * 2}
    assert links(picture) == {"Ann-Bob", "Bob-Zoe"}
    assert "context" in picture.caption


def test_a_hub_shows_its_strongest_evidence_and_says_how_much_there_is(graph_of):
    network = graph_of([(end, f"n{n}") for end in "pq" for n in range(500)] + [("n0", "x")])

    picture = network.plot("p", top=1)

    assert len(ids(picture)) < 30
    assert "n0" not in ids(picture)
    assert "Of 500 paths" in picture.caption


def test_the_network_has_each_top_prediction_once_and_none_under_the_least_score(graph_of):
    network = graph_of(FRIENDS)
    tops = network.suggest(all=True, top=1, fallback=False)

    picture = network.plot(min_score=0.3)

    assert len(links(picture)) == 8
    assert sorted(map(sorted, predicted(picture))) == sorted(
        map(sorted, {frozenset((row.node, row.candidate)) for row in tops if row.score >= 0.3})
    )
    assert "under 0.3" in picture.caption


def test_a_large_network_is_cut_down_to_a_connected_part_with_the_scores_of_the_whole(graph_of):
    whole = nx.relabel_nodes(nx.powerlaw_cluster_graph(400, 3, 0.5, seed=1), str)

    picture = graph_of(whole).plot(max_nodes=40)

    part = whole.subgraph(ids(picture))
    assert 10 < len(part) <= 40
    assert nx.is_connected(part)
    assert len(links(picture)) == part.size()
    assert f"{len(part)} of 400 nodes" in picture.caption
    expected = nx.resource_allocation_index(whole, predicted(picture))
    assert predicted(picture) == pytest.approx({(a, b): score for a, b, score in expected})


def test_a_star_and_small_components_still_fill_the_part(graph_of):
    star = [("hub", f"leaf{n}") for n in range(30)]
    network = graph_of(star + [(f"a{n}", f"b{n}") for n in range(30)])

    assert len(network.plot(matrix=True, max_nodes=41).rows) == 41


def test_the_matrix_holds_every_pair(graph_of, tmp_path):
    picture = graph_of("a-b b-c c-d").plot(matrix=True, output=tmp_path / "all.svg")

    found = {
        row.id + column.id: picture.scores[y, x]
        for y, row in enumerate(picture.rows)
        for x, column in enumerate(picture.columns)
        if not math.isnan(picture.scores[y, x])
    }
    assert len(found) == 12
    assert {pair for pair, score in found.items() if score == 0.5} == {"ac", "ca", "bd", "db"}
    assert texts_in(tmp_path / "all.svg").count("already linked") == 1


def test_two_sides_may_share_ids(graph_of):
    network = graph_of("1-1 2-1 2-2", two_mode=True)

    (prediction,) = network.plot("1").scene.predictions

    assert (prediction.source, prediction.target) == ((0, "1"), (1, "2"))
    assert prediction.routes == [((1, "1"), (0, "2"))]
    assert len(network.plot().scene.names) == 4
    assert network.plot(matrix=True).scores.shape == (2, 2)


def test_names_and_attributes_are_drawn(graph_of, tmp_path):
    people = tmp_path / "people.csv"
    people.write_text("id,name,city\n1,Ann,Oslo\n2,Bob,Rome\n3,Zoe,Oslo\n")
    network = graph_of("1-2 2-3", nodes=people, attribute="city")

    network.plot("1", output=tmp_path / "ann.svg")

    assert {"Ann", "Bob", "Zoe", "city=Oslo", "attribute"} <= set(texts_in(tmp_path / "ann.svg"))
    assert "1-city=Oslo" in links(network.plot())


def test_links_point_the_way_that_they_are_stored_when_direction_counts(graph_of):
    network = graph_of("a-m b-m", directed=True)

    assert links(network.plot("a", direction="shared-out")) == {"a-m", "b-m"}


def test_an_attached_graph_is_drawn_without_its_strangers(db, cypher, name):
    label = f"Drawn{name}"
    cypher(
        f"CREATE (a:{label} {{key: 1}})-[:KNOWS]->(b:{label} {{key: 2}})"
        f"-[:KNOWS]->(:{label} {{key: 3}}), (b)-[:KNOWS]->(a), (a)-[:KNOWS]->(:Stranger{label})"
    )
    try:
        picture = db.attach(label, key="key", type="KNOWS", network=label).plot()
    finally:
        db.drop(label)
        cypher(f"MATCH (node:{label}|Stranger{label}) DETACH DELETE node")

    assert links(picture) == {"1-2", "2-3"}
    assert predicted(picture) == {("1", "3"): 0.5}


def test_a_node_with_nothing_to_suggest_says_so(graph_of, tmp_path):
    picture = graph_of("a-b").plot("a", output=tmp_path / "none.png")

    assert "nothing to suggest" in picture.caption
    assert Image.open(tmp_path / "none.png").width > 500


def test_names_stay_text_whatever_the_users_settings(graph_of, tmp_path):
    names = [r"$\frac{a$", "_<b>&amp;", "$5 or $6"]
    network = graph_of([(names[0], names[1]), (names[1], names[2])])

    with matplotlib.rc_context({"text.usetex": True}):
        for picture in (network.plot(names[0]), network.plot(), network.plot(matrix=True)):
            assert set(names) <= set(texts_in(picture.save(tmp_path / "names.svg")))


def test_a_second_font_writes_what_the_first_cannot():
    # Matplotlib's own STIX fonts have this letter, and DejaVu Sans does not.
    fonts, unwritable = style.fonts_for(["Ann", "\N{MATHEMATICAL BOLD FRAKTUR CAPITAL A}"])

    assert len(fonts) == 2
    assert not unwritable


def test_labels_do_not_overlap_and_the_same_network_gives_the_same_file(graph_of, tmp_path):
    pairs = list(nx.les_miserables_graph().edges)
    picture = graph_of(pairs).plot(output=tmp_path / "first.svg")
    graph_of(pairs[::-1]).plot(output=tmp_path / "second.svg")

    figure = picture.figure()
    FigureCanvasAgg(figure).draw()
    boxes = [text.get_window_extent().padded(-1) for text in figure.axes[0].texts]
    assert len(boxes) > 70
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert (tmp_path / "first.svg").read_bytes() == (tmp_path / "second.svg").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "picture.jpg"}, ".png, .svg or .html"),
        ({"min_score": math.nan}, "--min-score"),
        ({"max_nodes": 10**6}, "--max-nodes"),
        ({"matrix": True, "where": {"id": "a"}}, "--where"),
    ],
)
def test_what_cannot_be_drawn_is_refused(graph_of, options, message):
    with pytest.raises(lp.InputError, match=message):
        graph_of("a-b b-c").plot(**options)


def test_the_command_chooses_a_name_that_overwrites_nothing(graph_of, cli, name, tmp_path):
    graph_of([("../a", "b"), ("b", "c")])
    (tmp_path / f"{name}-_a.png").write_text("mine")

    done = cli("plot", "../a", "--network", name, cwd=tmp_path)

    assert done.stdout == f"{name}-_a-2.png\n"
    assert Image.open(tmp_path / done.stdout.strip()).format == "PNG"
    assert (tmp_path / f"{name}-_a.png").read_text() == "mine"


def test_an_evaluation_shows_each_metric_and_skips_what_was_not_measured(tmp_path):
    def row(metric, value, spread):
        values = dict.fromkeys(MEASURES, value) | {"ndcg": None}
        return SimpleNamespace(metric=metric, **values, **{f"{m}_spread": spread for m in MEASURES})

    rows = [row("katz", 0.625, 0.1), row("l3", 0.75, None)]
    picture = EvaluationPicture(lp.Rows(lp.Evaluation, rows))
    picture.save(tmp_path / "e.svg")

    texts = texts_in(tmp_path / "e.svg")
    assert [texts.count(text) for text in ("katz", "l3", "0.625", "0.750")] == [1, 1, 4, 4]
    assert "Whiskers" in picture.caption
    assert "<svg" in picture.html()
