"""Graphs that were in Neo4j before: described, scored live, and never written to."""

import math
import shlex
from contextlib import suppress

import pytest

import linkpred_neo4j as lp
from linkpred_neo4j.connection import Connection
from linkpred_neo4j.storing.catalog import attached_path
from tests.storing.stored import events, suggested

METRICS = ["adamic_adar", "common_neighbors", "jaccard", "resource_allocation"]


@pytest.fixture
def attach(db, cypher):
    """Make Folk who KNOW each other, from "a-b b-c" and more Cypher, and attach them."""

    def make(links="", more="", label="Folk", **options):
        cypher(
            """
            UNWIND $links AS link
            MERGE (a:Folk {key: link[0]}) MERGE (b:Folk {key: link[1]})
            CREATE (a)-[:KNOW]->(b)
            """,
            links=[link.split("-") for link in links.split()],
        )
        if more:
            cypher(more)
        options = {"key": "key", "type": "KNOW", "network": "folk", "replace": True} | options
        return db.attach(label, **options)

    yield make
    cypher("MATCH (node:Folk|Thing) DETACH DELETE node")
    with suppress(lp.NotFoundError):
        db.drop("folk")


@pytest.mark.parametrize(
    ("links", "pair", "expected"),
    [
        ("a-b b-a b-c c-b", "ac", [1 / math.log(2), 1, 1, 1 / 2, 1]),
        ("a-b a-b b-c", "ac", [1 / math.log(2), 1, 1, 1 / 2, 1]),
        ("a-b b-c b-b a-a", "ac", [1 / math.log(2), 1, 1, 1 / 2, 1]),
        ("a-m b-m m-z", "ab", [1 / math.log(3), 1, 1, 1 / 3, 1]),
    ],
    ids=["both ways", "twice", "loops", "directed"],
)
def test_a_neighbour_counts_once_however_it_is_stored(attach, links, pair, expected):
    network = attach(links)

    scores = [network.score(*pair, metric=one) for one in [*METRICS, "preferential_attachment"]]

    assert scores == pytest.approx(expected)
    assert pair[1] in suggested(network, "a") and not {"a", "m"} & set(suggested(network, "a"))


def test_other_labels_and_types_are_not_there(attach):
    network = attach(
        "a-b b-c",
        """
        MATCH (a:Folk {key: 'a'})--(b)
        CREATE (b)-[:KNOW]->(:Thing {key: 't'})<-[:KNOW]-(a), (b)-[:OWE]->(:Folk {key: 'd'})
        """,
    )

    assert suggested(network, "a") == {"c": 1 / 2}
    assert (network.info().nodes, network.info().links) == (4, 2)


def test_integer_keys_are_found_either_way_and_tie_as_text(attach):
    star = (
        "CREATE (h:Folk {key: 0}) FOREACH (n IN [1, 2, 10] | CREATE (h)-[:KNOW]->(:Folk {key: n}))"
    )
    network = attach(more=star)

    assert list(suggested(network, 1)) == list(suggested(network, "1")) == ["10", "2"]
    with pytest.raises(lp.NotFoundError):
        network.suggest("01")


def test_two_modes_keep_their_ids_apart_whichever_way_links_point(attach):
    shop = """
    CREATE (a:Folk {key: 1})-[:KNOW]->(x:Thing {sku: 1})-[:KNOW]->(b:Folk {key: 2}),
      (b)-[:KNOW]->(:Thing {sku: 2}), (a)-[:KNOW]->(b)
    """
    network = attach(more=shop, target_label="Thing", target_key="sku")

    assert (network.info().sides, network.info().links) == ([2, 2], 3)
    assert suggested(network, 1) == {"2": 1 / 4}


@pytest.mark.parametrize(
    "written",
    [
        "date(day)",
        "localdatetime(day)",
        "datetime(day + 'T02:00+02:00')",
        "day",
        "day + ' 00:00:00'",
        "datetime(day).epochSeconds",
        "datetime(day).epochMillis",
    ],
)
def test_every_kind_of_time_is_read(attach, written):
    dated = f"""
    MATCH (:Folk)-[link]->(other)
    WITH link, CASE other.key WHEN 'b' THEN '2024-01-01' WHEN 'c' THEN '2024-01-11' END AS day
    SET link.since = {written}
    """
    network = attach("a-b b-c b-d", dated, time="since")

    assert network.info().newest == "2024-01-11"
    found = suggested(network, "a", metric="common_neighbors", half_life="5d", as_of="2024-01-06")
    assert found == {"d": 0.5}


@pytest.mark.parametrize(
    ("value", "options", "message"),
    [
        ("'last May'", {"time": "p"}, "must hold dates"),
        ("'2024-13-45'", {"time": "p"}, "must hold dates"),
        ("'heavy'", {"weight": "p"}, "must hold numbers"),
        ("0.0 / 0.0", {"weight": "p"}, "NaN"),
        ("1", {"weight": "q"}, "has the property 'q'"),
        ("1", {"key": "email"}, "Choose a key from: key"),
        ("1", {"label": "Folks"}, "no label 'Folks'"),
        ("1", {"type": "KNEW"}, "no relationship type 'KNEW'"),
        ("1", {"target_key": "sku"}, "--target-label"),
    ],
)
def test_a_description_that_does_not_fit_is_refused(db, attach, value, options, message):
    with pytest.raises(lp.InputError, match=message):
        attach("a-b", f"MATCH (:Folk)-[link]->() SET link.p = {value}", **options)

    with pytest.raises(lp.NotFoundError):
        db.network("folk")


def test_a_key_with_no_index_or_with_repeats_comes_with_a_cure(attach, cypher, caplog, tmp_path):
    network = attach("a-b b-c", "CREATE (:Folk {key: 'a'})")

    assert "not unique" in caplog.text
    for ask in (lambda: network.suggest("a"), lambda: network.export(tmp_path / "a.linkpred")):
        with pytest.raises(lp.InputError, match="Several nodes have the id 'a'"):
            ask()

    cypher(caplog.text.partition("To mend that, run: ")[2].splitlines()[0])
    cypher("CALL db.awaitIndexes()")
    caplog.clear()
    attach()
    ((index,),) = cypher(
        "SHOW INDEXES YIELD name, labelsOrTypes AS on WHERE on = ['Folk'] RETURN name"
    )
    cypher(f"DROP INDEX {index}")
    assert "no index" not in caplog.text


def test_proposals_run_as_printed(db, attach, cypher, cli, login):
    attach(more="""
        CREATE (a:Folk:Staff {id: 1.5, name: 'A', `e mail`: 'a'})-[:KNOW]->
          (b:Folk:Staff {id: 2.5, name: 'A', `e mail`: 'b'}),
          (a)-[:`HAS BOUGHT`]->(:Thing {sku: 7})<-[:`HAS BOUGHT`]-(b)
    """, key="e mail")  # fmt: skip
    with lp.connect(login.uri, auth=(login.user, login.password)) as given_a_uri:
        proposals = [one for one in given_a_uri.attach() if one.label == "Folk"]

    assert [(one.type, one.target_label, one.relationships) for one in proposals] == [
        ("HAS BOUGHT", "Thing", 2),
        ("KNOW", "Folk", 1),
    ]
    for one, name in zip(proposals, ["Folk", "Folk-KNOW-Folk"], strict=True):
        cli(*shlex.split(one.command)[1:], env={"NEO4J_URI": "not used"})
        assert db.network(name)._shelf.net.key == "e mail"
        assert db.network(name).info().links == one.relationships
        db.drop(name)


def test_everything_works_with_read_access_alone(db, attach, cypher, monkeypatch, tmp_path):
    attach("a-b b-c b-d").drop()
    # The server refuses a write in a read session.
    opened = Connection._open
    monkeypatch.setattr(Connection, "_open", lambda self, _, *more: opened(self, "READ", *more))
    monkeypatch.delattr(Connection, "transact")

    network = attach()
    network.dismiss("a", "c")
    network.trust("b", 0.75)
    assert suggested(db.network("folk"), "a") == {"d": 0.75 / 3}

    cypher("MATCH (b:Folk {key: 'b'}) CREATE (b)-[:KNOW]->(:Folk {key: 'e'}), (b)-[:KNOW]->(b)")
    assert suggested(network, "a") == {"d": 0.75 / 4, "e": 0.75 / 4}
    assert network.info().links == 4
    assert suggested(attach(), "a") == {"d": 0.75 / 4, "e": 0.75 / 4}
    network.export(tmp_path / "folk.csv")

    network.drop()
    assert cypher("RETURN COUNT { (:Folk)-->() }")[0][0] == 5
    assert not attached_path(db.connection, "folk").exists()


def test_an_attached_graph_is_neither_changed_nor_overwritten(db, attach):
    network = attach("a-b")

    for change in (
        lambda: network.link("a", "c"),
        lambda: network.unlink("a", "b"),
        lambda: db.load([("a", "c")], "folk", append=True),
        lambda: db.load([("a", "c")], "folk", replace=True),
    ):
        with pytest.raises(lp.InputError, match="attached graph"):
            change()
    with pytest.raises(lp.InputError, match="already exists"):
        attach(replace=False)


@pytest.mark.parametrize("directed", [False, True])
def test_an_attached_copy_equals_the_loaded_one(attach, graph_of, cypher, directed):
    rows = [(a, b, "KNOW", 1.0 + n % 2, n % 3) for n, (a, b) in enumerate(
        ["ab", "ba", "bc", "bc", "cd", "db", "ba", "ee", "ed", "ca", "cb", "fe"]
    )]  # fmt: skip
    cypher(
        """
        UNWIND $rows AS row
        MERGE (a:Folk {key: row[0]}) MERGE (b:Folk {key: row[1]})
        CREATE (a)-[:KNOW {w: row[3], t: row[4]}]->(b)
        """,
        rows=rows,
    )
    attached = attach(weight="w", time="t", directed=directed)
    loaded = graph_of(rows, type=3, weight=4, time=5, directed=directed)

    assert events(attached) == events(loaded)
    assert attached.info().links == loaded.info().links
    for node in "abcdef":
        options = {"weighted": True, "half_life": 2}
        assert suggested(attached, node, **options) == suggested(loaded, node, **options)
