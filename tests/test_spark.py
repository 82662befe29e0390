"""Spark, in local mode."""

import os
import shutil
import sys
import time
from datetime import UTC, datetime
from operator import itemgetter

import networkx as nx
import psutil
import pytest

import linkpred_neo4j as lp

pytest.importorskip("pyspark")
from pyspark.sql import SparkSession

from linkpred_neo4j import spark as on_spark
from linkpred_neo4j.reading import read_network
from linkpred_neo4j.reading.formats import spark as reader

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def events(tmp_path_factory):
    return tmp_path_factory.mktemp("events")


@pytest.fixture(scope="module")
def spark(events, tmp_path_factory):
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": tmp_path_factory.mktemp("warehouse").as_uri(),
        "spark.eventLog.enabled": "true",
        "spark.eventLog.compress": "false",
        "spark.eventLog.dir": events.as_uri(),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        # Executors on other machines would not see this one's files.
        patch.setenv("LINKPRED_HOME", str(tmp_path_factory.mktemp("executor")))
        if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
            pytest.skip("Spark needs Java")
        session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    with session:
        yield session


@pytest.fixture(scope="module")
def karate(spark, db, name):
    frame = spark.createDataFrame(list(nx.karate_club_graph().edges), "source long, target long")
    return db.load(frame, name, replace=True)


def dicts(frame, *order):
    return sorted((row.asDict() for row in frame.collect()), key=itemgetter(*order))


def test_suggestions_equal_those_for_all_nodes_and_show_no_password(karate, login, events):
    frame = on_spark.suggest(karate, metric="adamic_adar", top=3)

    expected = karate.suggest(all=True, metric="adamic_adar", top=3).to_dicts()
    assert (karate.info().nodes, karate.info().links) == (34, 78)
    assert dicts(frame, "node", "rank") == expected
    logged = "".join(path.read_text("utf-8") for path in events.rglob("events_*"))
    children = psutil.Process().children(recursive=True)
    arguments = [" ".join(child.as_dict(["cmdline"])["cmdline"] or []) for child in children]
    assert "MapInArrow" in logged
    assert login.password not in logged + "".join(arguments)


def test_pairs_are_scored_with_each_metric(spark, karate):
    pairs, metrics = [(0, 33), (5, 6), (16, 26)], ["cosine", "jaccard"]

    frame = on_spark.score(karate, spark.createDataFrame(pairs), metric=metrics)

    expected = karate.score(pairs=pairs, metric=metrics).to_dicts()
    assert dicts(frame, "source", "metric") == sorted(expected, key=itemgetter("source"))


def test_an_attached_graph_takes_its_dismissals_to_the_executors(spark, db, cypher, name):
    label = f"Spark{name}"
    cypher(
        f"CREATE (hub:{label} {{key: 'hub'}}) "
        f"FOREACH (key IN ['a', 'b', 'c'] | CREATE (hub)-[:KNOWS]->(:{label} {{key: key}}))"
    )
    try:
        network = db.attach(label, key="key", type="KNOWS", network=label)
        network.dismiss("a", "b")
        nodes = spark.createDataFrame([("a",), ("a",), (None,)], "who string")

        assert [row.candidate for row in on_spark.suggest(network, nodes).collect()] == ["c"]
    finally:
        db.drop(label)
        cypher(f"MATCH (node:{label}) DETACH DELETE node")


def test_a_large_partition_is_split_and_instants_stay_in_utc(spark, monkeypatch):
    noon = datetime(2020, 6, 1, 12, tzinfo=UTC)
    rows = [(f"00{n}", "hub", noon) for n in range(5)]
    frame = spark.createDataFrame(rows, "source string, target string, time timestamp").coalesce(1)
    monkeypatch.setattr(reader, "PARTITION_ROWS", 2)
    reset_zone = getattr(time, "tzset", lambda: None)
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "Asia/Tokyo")
            reset_zone()
            with read_network(frame) as tidy:
                times = list(tidy.rows("SELECT time FROM events"))
                assert ("000",) in list(tidy.rows("SELECT id FROM nodes"))
    finally:
        reset_zone()

    assert times == [(noon.timestamp(),)] * 5


def test_mistakes_are_refused_before_any_task_runs(db, karate):
    with pytest.raises(lp.NotFoundError, match="no metric 'nope'"):
        on_spark.suggest(karate, metric="nope")
    with pytest.raises(lp.InputError, match="connect="):
        on_spark.suggest(lp.connect(db.connection.driver).network(karate.name))
