"""Stores that were written before keep opening, and those of a newer release are left alone."""

import gzip
import json

import pytest

import linkpred_neo4j as lp
from linkpred_neo4j.storing.catalog import attached_path
from linkpred_neo4j.storing.description import FORMAT
from tests.storing.stored import check_facts, leftovers, pairs
from tests.storing.write_store import STORES, answers

_RESTORE = """
UNWIND $nodes AS row
CREATE (node:$(row[1]))
SET node = row[2]
WITH collect(row[0]) AS ids, collect(node) AS nodes
UNWIND $links AS row
WITH row, [end IN row[..2] | nodes[head([n IN range(0, size(ids)) WHERE ids[n] = end])]] AS ends
WITH row, ends[0] AS source, ends[1] AS target
CREATE (source)-[link:$(row[2])]->(target)
SET link = row[3]
"""


def write_attached(db, name: str, text: str):
    path = attached_path(db.connection, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_a_store_of_each_format_gives_the_answers_that_it_gave(db, cypher, format):
    store = json.loads(gzip.decompress((STORES / f"format-{format}.json.gz").read_bytes()))
    cypher(_RESTORE, nodes=store["nodes"], links=store["links"])
    write_attached(db, "kept-attached", json.dumps(store["attached"]))
    try:
        for found, expected in zip(answers(db), store["answers"], strict=True):
            assert expected and found == pytest.approx(expected)
        teams = db.network("kept-teams")
        assert teams.info().groups == 3 and teams.link("a", "c")
        check_facts(teams)
    finally:
        for name in ("kept-friends", "kept-teams", "kept-attached"):
            db.drop(name)
        cypher("MATCH (person:KeptPerson) DETACH DELETE person")


def test_a_newer_network_is_refused_and_left_as_it_is(db, graph_of, name, cypher, caplog):
    network = graph_of("a-b b-c")
    stamp = "MATCH (n:LinkpredNetwork {name: $name}) SET n.format = $format, n.revision = 'later'"
    cypher(stamp, name=name, format=FORMAT + 1)

    for use in (
        lambda: db.network(name),
        lambda: db.drop(name),
        lambda: db.load([("x", "y")], name, replace=True),
        lambda: db.load([("x", "y")], name, append=True),
        lambda: network.suggest("a"),
        lambda: network.dismiss("a", "c"),
        network.drop,
    ):
        with pytest.raises(lp.FormatVersionError, match="Upgrade"):
            use()
    assert name not in {one.name for one in db.networks()} and "newer" in caplog.text

    cypher(stamp, name=name, format=FORMAT)
    assert pairs(network) == {"a-b", "b-c"}


def test_the_work_of_a_newer_release_is_not_swept(graph_of, name, cypher):
    job = "(job:LinkpredJob {network: $name, format: $format})"
    cypher(f"CREATE {job}", name=name, format=FORMAT + 1)

    graph_of("a-b")

    assert leftovers(cypher, name) == 1
    cypher(f"MATCH {job} DELETE job", name=name, format=FORMAT + 1)


def test_a_newer_or_damaged_attachment_bars_no_other_network(db, graph_of, name, caplog):
    graph_of("a-b")
    newer = write_attached(db, "newer", json.dumps({"format": FORMAT + 1, "name": "newer"}))
    damaged = write_attached(db, "damaged", "{")

    with pytest.raises(lp.FormatVersionError):
        db.network("newer")
    assert db.network(name).info().links == 1 and str(damaged) in caplog.text

    newer.unlink()
    damaged.unlink()
