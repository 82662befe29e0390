"""Whatever stops the work, a network is the old one or the new one, and nothing stays behind."""

import itertools
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest
from neo4j.exceptions import TransientError

import linkpred_neo4j as lp
from benchmarks.kills import Ring
from linkpred_neo4j.connection import Connection
from linkpred_neo4j.reading import read_network
from linkpred_neo4j.storing import appending, jobs, loading
from linkpred_neo4j.storing.description import labels_for
from linkpred_neo4j.storing.indexes import indexed
from linkpred_neo4j.templates import render
from tests.servers import COMMIT, wait_until
from tests.storing.stored import check_facts, events, leftovers, pairs, suggested

OLD = [("a", "b"), ("b", "c")]
NEW = [("a", "b"), ("a", "b"), ("b", "d"), ("b", "e")]
OLD_PAIRS, NEW_PAIRS = {"a-b", "b-c"}, {"a-b", "b-d", "b-e"}

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="It limits another process")


def cut_after_each_commit(db, relay, command):
    """Run a command again and again, each time losing the server one commit later."""
    for last in itertools.count(1):
        commits = itertools.count(1)
        relay.fails_at = lambda data, n=commits, last=last: COMMIT in data and next(n) == last
        with relay.connect() as client, suppress(lp.ServerError):
            command(client)
        if not relay.failed:
            return
        relay.mend()
        wait_until(lambda: not db.connection.read(render("server/live_jobs")))
        yield


def test_a_replacement_that_is_cut_short_leaves_the_old_or_the_new(
    db, graph_of, name, relay, cypher
):
    network, seen = graph_of(OLD), []

    for _ in cut_after_each_commit(db, relay, lambda client: client.load(NEW, name, replace=True)):
        seen.append(pairs(network))
        assert set(suggested(network, "a")) == ({"c"} if seen[-1] == OLD_PAIRS else {"d", "e"})
        # An append is enough to sweep up.
        db.load(OLD[:1], name, append=True)
        assert not leftovers(cypher, name)
        check_facts(network)
        if seen[-1] != OLD_PAIRS:
            graph_of(OLD)

    assert {frozenset(one) for one in seen} == {frozenset(OLD_PAIRS), frozenset(NEW_PAIRS)}


def test_a_load_that_fails_in_a_later_batch_leaves_the_old_network(
    graph_of, name, cypher, monkeypatch
):
    def create_links(links, handles, run):
        if next(batches) == 3:
            run("RETURN 1 / 0")
        return real(links, handles, run)

    network, batches, real = graph_of(OLD), itertools.count(), loading.create_links
    monkeypatch.setattr(loading, "create_links", create_links)

    with pytest.raises(lp.ServerError, match="by zero"):
        # Each type is a batch of its own.
        graph_of([("a", "z", f"T{number}") for number in range(6)], type=3)

    assert pairs(network) == OLD_PAIRS
    assert not leftovers(cypher, name)


def test_a_batch_that_loses_a_deadlock_as_it_commits_is_stored_once(graph_of, monkeypatch):
    def transact(self, work):
        def losing(run):
            result = work(run)
            if getattr(work, "__qualname__", "").startswith("Job._step_early") and next(n) == 2:
                raise TransientError
            return result

        return real(self, losing)

    n, real = itertools.count(), Connection.transact
    monkeypatch.setattr(Connection, "transact", transact)

    network = graph_of([("a", "z", f"T{number}") for number in range(6)], type=3)

    assert next(n) > 2
    assert list(events(network).values()) == [1] * 6
    check_facts(network)


def test_an_append_that_is_cut_short_says_so_and_can_be_run_again(
    db, graph_of, name, relay, monkeypatch
):
    monkeypatch.setattr(appending, "BATCH", 2)
    network, unfinished = graph_of(OLD), []

    for _ in cut_after_each_commit(db, relay, lambda client: client.load(NEW, name, append=True)):
        unfinished += network.info().unfinished_appends
        assert network.info().links == len(pairs(network))
        db.load(NEW, name, append=True)
        assert sorted(events(network).values()) == [1, 1, 1, 2]
        assert not network.info().unfinished_appends
        check_facts(network)
        graph_of(OLD)

    assert unfinished == ["rows from memory"] * 4


def test_a_drop_that_was_cut_short_is_finished_by_the_next(db, graph_of, name, cypher, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    graph_of(OLD)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(jobs, "_delete_load", interrupted)
        db.drop(name)
    assert leftovers(cypher, name) and name not in {one.name for one in db.networks()}

    db.drop(name)

    assert not leftovers(cypher, name) and (f"Linkpred_{name}", "id") not in indexed(db.connection)
    with pytest.raises(lp.NotFoundError):
        db.drop(name)


def test_a_sweep_leaves_work_in_progress_alone(db, graph_of, name, cypher):
    with read_network(NEW) as tidy, jobs.running(db.connection, name, labels_for(name)) as job:
        loading.Writer(job, tidy, "database").write()
        written = leftovers(cypher, name)

        assert pairs(graph_of(OLD)) == OLD_PAIRS
        assert leftovers(cypher, name) == written == 5
    assert not leftovers(cypher, name)


def test_a_step_that_has_been_committed_is_never_done_again(db, name):
    with jobs.running(db.connection, name, labels_for(name)) as job:
        job.begin(db.connection.write, "load")
        job.step("load", lambda run: None)
        job._steps.clear()  # As if the client had not heard of the commit.

        with pytest.raises(lp.ServerError, match="Run it again"):
            job.step("load", lambda run: pytest.fail("It ran twice."))


def test_two_loads_of_one_name_do_not_mix(db, graph_of, name, cypher, monkeypatch):
    def write_then_wait(writer):
        written = write(writer)
        both.wait(60)
        return written

    graph_of(OLD).drop()
    both, write = threading.Barrier(2), loading.Writer.write
    monkeypatch.setattr(loading.Writer, "write", write_then_wait)

    with ThreadPoolExecutor(2) as pool:
        first, second = (pool.submit(db.load, rows, name) for rows in (OLD, NEW))
        refused = [one.exception() for one in (first, second) if one.exception()]
        assert len(refused) == 1 and "already exists" in str(refused[0])
        assert pairs(db.network(name)) == (NEW_PAIRS if first.exception() else OLD_PAIRS)

        list(pool.map(lambda rows: db.load(rows, name, replace=True), (OLD, NEW)))
    assert pairs(db.network(name)) in (OLD_PAIRS, NEW_PAIRS)
    assert not leftovers(cypher, name)


def test_readers_during_replacements_see_one_network_or_the_other(db, graph_of, name):
    def replace():
        for rows in [NEW, OLD] * 3:
            db.load(rows, name, replace=True)

    def watch(look):
        seen = [look()]
        while not replacing.done():
            seen.append(look())
        return seen

    def counts():
        info = network.info()
        return info.nodes, info.links

    network = graph_of(OLD)
    with ThreadPoolExecutor(4) as pool:
        replacing = pool.submit(replace)
        looks = [lambda: suggested(network, "a"), counts, lambda: pairs(network)]
        answers, sizes, exports = pool.map(watch, looks)
        replacing.result()

    assert all(one in ({"c": 0.5}, {"d": 0.333333333, "e": 0.333333333}) for one in answers)
    assert all(one in ((3, 2), (4, 3)) for one in sizes)
    assert all(one in (OLD_PAIRS, NEW_PAIRS) for one in exports)


def test_a_writer_that_waited_for_a_drop_is_told_of_it(db, graph_of, name):
    network = graph_of(OLD)
    blocked = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN 1"

    with ThreadPoolExecutor(2) as pool, db.connection.driver.session() as session:
        with session.begin_transaction() as holding:
            holding.run("MATCH (n:LinkpredNetwork {name: $name}) SET n.name = n.name", name=name)
            dropping = pool.submit(network.drop)
            wait_until(lambda: len(db.connection.read(blocked)) == 1)
            linking = pool.submit(network.link, "a", "z")
            wait_until(lambda: len(db.connection.read(blocked)) == 2)
        dropping.result()
        with suppress(lp.NotFoundError):  # Neo4j may also let the link go first.
            linking.result()

    assert not db.connection.read(f"MATCH (node:Linkpred_{name}) RETURN node")


@needs_linux
def test_a_full_disk_leaves_no_half_written_export(cli, graph_of, name, tmp_path):
    import resource

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    graph_of([("hub", f"n{n}") for n in range(500)])
    options = {"preexec_fn": little_room, "env": {"PYTHONDONTWRITEBYTECODE": "1"}}

    done = cli("export", tmp_path / "all.csv", "-n", name, fails=True, **options)

    assert "Cannot write" in done.stderr and not list(tmp_path.iterdir())


def test_no_room_to_sort_in_is_a_clear_error(db, graph_of, name):
    network = graph_of(OLD)

    with pytest.raises(lp.InputError, match="temporary folder"), read_network(NEW) as tidy:
        tidy.db.execute("SET max_temp_directory_size = '0B'; SET memory_limit = '1MB'")
        loading.load(db.connection, tidy, name, replace=True)

    assert pairs(network) == OLD_PAIRS


@needs_linux
@pytest.mark.slow
def test_a_full_disk_on_the_server_loses_nothing(spare):
    with spare.connect() as db:
        db.load(OLD, "cramped")
        server = psutil.Process(spare.server.status().pid)
        server.rlimit(psutil.RLIMIT_FSIZE, (1, 1))
        with pytest.raises(lp.ServerError, match="disk has room"):
            db.load(NEW, "cramped", replace=True)
        server.kill()
        server.wait()

    with spare.connect() as db:
        assert pairs(db.network("cramped")) == OLD_PAIRS
        db.drop("cramped")


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
@pytest.mark.slow
def test_kills_at_random_moments_lose_nothing(spare, tmp_path):
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with closing(Ring(spare.server, tmp_path)) as ring:
        outcomes = {ring.strike("replace", blow) for blow in ("kill", "ctrl-c", "server")}
    signal.signal(signal.SIGINT, handler)

    assert outcomes <= {"as before", "as after"}
