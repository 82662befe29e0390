"""A real Neo4j for the tests, and a fence around the user's own data.

LINKPRED_TEST_HOME     use the local server of this folder, and leave it running
LINKPRED_TEST_RELEASE  run the Neo4j release of this pin file
LINKPRED_DATA          the folder of public data sets; tests that need it skip without it
"""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import pytest

import linkpred_neo4j as lp
from linkpred_neo4j.server import LocalServer, Login
from linkpred_neo4j.server.local import NEO4J_PINS
from tests.servers import relay, spare  # noqa: F401  They are fixtures.

IMAGE = "neo4j:5.26.30-community"


@pytest.fixture(scope="session", autouse=True)
def away_from_the_users_data(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Session-wide, so that it also covers fixtures that outlive one test."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("NEO4J_") or name == "LINKPRED_NETWORK":
                patch.delenv(name)
        patch.setenv("LINKPRED_HOME", str(home))
        yield
    LocalServer(home).stop()


@pytest.fixture(scope="session")
def login(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Login]:
    """The server that the tests share: a container where Docker answers, else a local one."""
    kept_home = os.environ.get("LINKPRED_TEST_HOME")
    release = os.environ.get("LINKPRED_TEST_RELEASE")
    if not (kept_home or release) and docker_answers():
        yield from container_login()
        return
    server = LocalServer(
        Path(kept_home or tmp_path_factory.mktemp("neo4j")),
        heap="2g",
        release=Path(release or NEO4J_PINS),
    )
    try:
        yield server.start()
    finally:
        if not kept_home:
            server.stop()


@pytest.fixture(scope="session")
def data() -> Path:
    if not os.environ.get("LINKPRED_DATA"):
        pytest.skip("LINKPRED_DATA does not name the folder of public data sets")
    return Path(os.environ["LINKPRED_DATA"])


@pytest.fixture(scope="session")
def db(login: Login) -> Iterator[lp.Database]:
    with lp.connect(login.uri, auth=(login.user, login.password)) as database:
        yield database


@pytest.fixture(scope="session")
def cypher(db):
    """Run Cypher as someone in Browser would."""
    return lambda text, **values: db.connection.driver.execute_query(text, values).records


@pytest.fixture(scope="module")
def name(db) -> Iterator[str]:
    """A network name for the module. Its tests replace the network, which keeps Neo4j's plans."""
    chosen = f"test{secrets.token_hex(4)}"
    yield chosen
    with suppress(lp.NotFoundError):
        db.drop(chosen)


@pytest.fixture
def graph_of(db, name):
    """Load links, given as "a-b b-c" or as anything that `load` takes, into an unmarked network."""

    def load(links, **options) -> lp.Network:
        if isinstance(links, str):
            links = [tuple(link.split("-")) for link in links.split()]
        network = db.load(links, name, replace=True, **options)
        if network._shelf.net.dismissals or network._shelf.net.trusts:
            network.drop()
            network = db.load(links, name, **options)
        return network

    return load


@pytest.fixture(scope="session")
def cli_environment(login: Login) -> dict[str, str]:
    return os.environ | {
        "NEO4J_URI": login.uri,
        "NEO4J_USERNAME": login.user,
        "NEO4J_PASSWORD": login.password,
        "PYTHONDONTWRITEBYTECODE": "",
    }


@pytest.fixture(scope="session")
def cli(cli_environment):
    """Run the real command, and check that it succeeds, or `fails`, without a traceback."""

    def run(*words, fails=False, env=None, **options) -> subprocess.CompletedProcess:
        done = subprocess.run(
            [sys.executable, "-m", "linkpred_neo4j", *map(str, words)],
            env=cli_environment | (env or {}),
            capture_output=True,
            encoding="utf-8",
            **options,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done

    return run


def docker_answers() -> bool:
    import docker

    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


def container_login() -> Iterator[Login]:
    from testcontainers.community.neo4j import Neo4jContainer

    container = (
        Neo4jContainer(IMAGE, password=secrets.token_hex(16))
        .with_exposed_ports(7474)
        .with_env("NEO4J_dbms_usage__report_enabled", "false")
        .with_env("NEO4J_db_transaction_monitor_check_interval", "100ms")
        .with_env("NEO4J_server_memory_heap_max__size", "2g")
    )
    with container:
        http = f"{container.get_container_host_ip()}:{container.get_exposed_port(7474)}"
        yield Login(
            container.get_connection_url(),
            container.username,
            container.password,
            f"http://{http}/browser/",
        )
