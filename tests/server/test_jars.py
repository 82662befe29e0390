"""Downloads, from a Maven mirror that the tests serve themselves."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from jgo.maven import MavenContext

from linkpred_neo4j.errors import ServerError
from linkpred_neo4j.server import jars
from linkpred_neo4j.server.local import NEO4J_PINS
from linkpred_neo4j.server.pin import pin_lines

APP = "/org/example/app/1.0/app-1.0"
LIB = "/org/example/lib/2.0/lib-2.0"
POM = """<project><groupId>org.example</groupId><artifactId>{}</artifactId><version>{}</version>
<dependencies>{}</dependencies></project>"""
NEEDS_LIB = """<dependency><groupId>org.example</groupId><artifactId>lib</artifactId>
<version>2.0</version><classifier>linux</classifier></dependency>"""


class Mirror(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Answer)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {
            f"{APP}.pom": POM.format("app", "1.0", NEEDS_LIB).encode(),
            f"{LIB}.pom": POM.format("lib", "2.0", "").encode(),
            f"{APP}.jar": b"app" * 10_000,
            f"{LIB}-linux.jar": b"lib",
        }
        self.served = []
        self.answers_to_cut = 0


class Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        content = self.server.files.get(self.path)
        if content is None:
            self.send_error(404)
            return
        self.server.served.append(self.path)
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.server.answers_to_cut:
            self.server.answers_to_cut -= 1
            content = content[: len(content) // 2]
        self.wfile.write(content)

    def log_message(self, *args):
        pass


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    with Mirror() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("LINKPRED_MAVEN_MIRROR", server.url + "/")
        monkeypatch.setenv("LINKPRED_CACHE", str(tmp_path / "cache"))
        yield server
        server.shutdown()


@pytest.fixture
def pins(mirror, tmp_path):
    maven = MavenContext(repo_cache=tmp_path / "maven", remote_repos={"mirror": mirror.url})
    file = tmp_path / "pins.txt"
    file.write_text("\n".join(pin_lines(["org.example:app:1.0"], maven)))
    mirror.served.clear()
    return jars.read_pins(file)


def cached():
    return [path.name for path in jars.cache_folder().rglob("*.jar")]


def test_pins_cover_dependencies(pins):
    assert [pin.name for pin in pins] == ["app-1.0.jar", "lib-2.0-linux.jar"]
    assert (pins[1].size, pins[1].sha256) == (3, hashlib.sha256(b"lib").hexdigest())


def test_only_missing_jars_are_downloaded(mirror, pins):
    jars.fetch(pins[:1])
    jars.fetch(pins)
    app, lib = jars.fetch(pins)

    assert (app.read_bytes(), lib.read_bytes()) == (b"app" * 10_000, b"lib")
    assert mirror.served == [f"{APP}.jar", f"{LIB}-linux.jar"]


def test_an_altered_download_is_refused_and_not_kept(mirror, pins):
    mirror.files[f"{LIB}-linux.jar"] = b"bad"

    with pytest.raises(ServerError, match=r"lib-2\.0-linux\.jar .* pinned SHA-256"):
        jars.fetch(pins[1:])
    assert cached() == []


def test_a_jar_altered_in_the_cache_is_replaced(pins, caplog):
    _, lib = jars.fetch(pins)
    lib.write_bytes(b"bad")

    assert jars.fetch(pins)[1].read_bytes() == b"lib"
    assert "lib-2.0-linux.jar has been altered" in caplog.text


def test_a_dropped_connection_is_retried(mirror, pins):
    mirror.answers_to_cut = jars.ATTEMPTS - 1

    assert jars.fetch(pins[:1])[0].read_bytes() == b"app" * 10_000


def test_a_download_that_keeps_failing_leaves_no_half_file(mirror, pins):
    mirror.answers_to_cut = jars.ATTEMPTS

    with pytest.raises(ServerError, match=r"Cannot download app-1\.0\.jar"):
        jars.fetch(pins[:1])
    assert cached() == []


def test_half_a_file_left_by_a_killed_command_is_not_used(pins):
    leftover = jars.cache_folder() / "partial" / f"{APP[1:]}.jar"
    leftover.parent.mkdir(parents=True)
    leftover.write_bytes(b"ap")

    assert jars.fetch(pins[:1])[0].read_bytes() == b"app" * 10_000
    assert cached() == ["app-1.0.jar"]


def test_a_failure_names_the_mirror_but_not_its_password(mirror, pins, monkeypatch):
    monkeypatch.setenv("LINKPRED_MAVEN_MIRROR", mirror.url.replace("//", "//ann:s3cret@"))
    mirror.files.clear()

    with pytest.raises(ServerError, match=f"from {mirror.url}") as failure:
        jars.fetch(pins)
    assert "s3cret" not in str(failure.value)


def test_a_cache_that_cannot_be_written_is_named(pins, tmp_path):
    (tmp_path / "cache").touch()

    with pytest.raises(ServerError, match=r"(?s)Cannot keep .*LINKPRED_CACHE"):
        jars.fetch(pins)


@pytest.mark.parametrize("file", ["docker-compose.yml", "tests/conftest.py"])
def test_docker_runs_the_pinned_release(file):
    version = jars.neo4j_version(jars.read_pins(NEO4J_PINS))

    assert f"neo4j:{version}-community" in (Path(__file__).parents[2] / file).read_text()
