"""Reaching a server, failing to, and stopping a query."""

import json
import signal
import socket
import sys
import threading

import neo4j
import pytest

import linkpred_neo4j as lp
from tests.servers import dead_end, wait_until

ENDLESS = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % 7 * b % 3)"


def endless_queries(db) -> int:
    query = "SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery = $text RETURN count(*)"
    return db.connection.read(query, {"text": ENDLESS})[0][0]


def test_a_wrong_password_is_tried_once_and_never_shown(cli, relay):
    wrong = {"NEO4J_URI": relay.uri, "NEO4J_PASSWORD": "open-sesame"}

    done = cli("suggest", "a", env=wrong, fails=True)

    assert done.stderr.startswith("Error: ") and done.stderr.count("\n") == 1
    assert "refused the login" in done.stderr
    assert "open-sesame" not in done.stdout + done.stderr
    assert relay.connections == 1


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_stopped_server_is_named_without_the_drivers_logs(cli, scheme):
    with dead_end() as held:
        address = "{}:{}".format(*held.getsockname())
        done = cli("networks", "--uri", f"{scheme}://{address}", fails=True)

    assert done.stderr.splitlines() == [
        f"Error: Nothing answers at {address}. Check that Neo4j is running, and the URI."
    ]


def test_a_host_that_has_no_address_is_named(monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    with lp.connect("neo4j://typo.invalid:1") as db, pytest.raises(lp.ServerError, match="typo"):
        db.networks()


@pytest.mark.parametrize(("scheme", "advice"), [("bolt", "Bolt port"), ("neo4j", "Try bolt://")])
def test_a_port_that_hangs_up_gets_advice(relay, scheme, advice):
    relay.failed = True
    uri = relay.uri.replace("bolt", scheme)
    with lp.connect(uri) as db, pytest.raises(lp.ServerError, match=advice):
        db.networks()


@pytest.mark.parametrize("uri", ["bolt://ann:sesame@{}", "sesame://{}", "bolt://{}:sesame"])
def test_a_malformed_uri_is_refused_and_not_repeated(relay, uri):
    with pytest.raises(lp.InputError) as refusal:
        lp.connect(uri.format(relay.uri.removeprefix("bolt://")))
    assert "sesame" not in str(refusal.value)


@pytest.fixture(scope="module")
def social(spare):
    with spare.connect() as db:
        db.load([("a", "b"), ("b", "c")], "path")
        yield spare
        db.drop("path")


@pytest.mark.parametrize("scheme", ["bolt", "neo4j", "bolt+s", "neo4j+s", "bolt+ssc", "neo4j+ssc"])
def test_every_scheme_reads_and_writes_the_default_database(social, scheme, monkeypatch):
    if scheme.endswith("+s"):
        monkeypatch.setenv("SSL_CERT_FILE", str(social.authority))
    with social.connect(scheme) as db:
        network = db.network("path")
        network.trust("b", 1)
        (found,) = network.suggest("a", metric="common_neighbors")
    assert (found.candidate, found.score) == ("c", 1)


def test_an_unknown_certificate_is_refused(social):
    with social.connect("bolt+s") as db, pytest.raises(lp.ServerError, match=r"bolt\+ssc"):
        db.networks()


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_missing_database_is_named(social, scheme, monkeypatch):
    monkeypatch.setenv("NEO4J_DATABASE", "missing")
    with (
        social.connect(scheme) as db,
        pytest.raises(lp.ServerError, match=r"'missing'.*--database"),
    ):
        db.networks()
    with social.connect(scheme, database="social") as db:
        assert db.network("path").info().links == 2


@pytest.mark.parametrize("way", ["read", "scan"])
def test_reads_are_sent_as_reads(db, way):
    with pytest.raises(lp.ServerError, match="read access mode"):
        getattr(db.connection, way)("CREATE (:NeverMade)")


def test_a_users_own_driver_is_left_open(login):
    with neo4j.GraphDatabase.driver(login.uri, auth=(login.user, login.password)) as driver:
        with lp.connect(driver) as db:
            assert db.connection.read("RETURN 1")[0][0] == 1
        assert driver.execute_query("RETURN 2").records[0][0] == 2


def test_a_py2neo_graph_leads_to_its_database(db, login):
    from py2neo import Graph

    graph = Graph(login.uri, auth=(login.user, login.password))
    with lp.connect(graph) as other:
        assert other.connection.database_id == db.connection.database_id
    graph.service.connector.close()


def test_a_connection_that_died_while_idle_is_replaced(relay):
    with relay.connect() as db:
        db.connection.read("RETURN 1")
        relay.cut()
        assert db.connection.read("RETURN 2")[0][0] == 2


def test_the_time_limit_stops_the_query_on_the_server(db, login):
    hasty = lp.connect(login.uri, auth=(login.user, login.password), timeout=0.2)
    with hasty, pytest.raises(lp.ServerError, match=r"0\.2 s.*--timeout"):
        hasty.connection.read(ENDLESS)
    wait_until(lambda: not endless_queries(db))


@pytest.mark.parametrize("timeout", [-1, float("nan"), "soon"])
def test_a_time_limit_must_be_a_number_of_seconds(login, timeout):
    with pytest.raises(lp.InputError, match="seconds"):
        lp.connect(login.uri, timeout=timeout)


@pytest.mark.skipif(sys.platform == "win32", reason="A thread cannot be sent a signal")
@pytest.mark.parametrize("way", ["read", "scan", "write", "each"])
def test_ctrl_c_stops_the_query_on_the_server(db, way):
    def interrupt():
        wait_until(lambda: endless_queries(db))
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    connection = db.connection
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=interrupt).start()
        if way == "each":
            list(connection.each(connection.read, [ENDLESS] * 2))
        else:
            getattr(connection, way)(ENDLESS)
    signal.signal(signal.SIGINT, handler)

    wait_until(lambda: not endless_queries(db))


def test_a_server_lost_in_the_middle_of_an_answer_leaves_no_file(cli, graph_of, relay, tmp_path):
    network = graph_of([(f"n{n}", f"n{n + 1}") for n in range(300)])
    output = tmp_path / "all.json"
    words = ["suggest", "--all", "-n", network.name, "-o", output, "--uri", relay.uri]
    cli(*words)
    before = output.read_text()
    assert len(json.loads(before)) > 300

    relay.fails_at = lambda data: b"n99" in data and b"UNWIND" in data
    done = cli(*words, fails=True)

    assert done.stderr.startswith("Error: The connection") and "was lost" in done.stderr
    assert list(tmp_path.iterdir()) == [output] and output.read_text() == before
