"""A second Neo4j that tests may harm, and a relay that stands for a network that fails."""

import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import trustme

import linkpred_neo4j as lp
from linkpred_neo4j.server import LocalServer, Login

LOOPBACK = "127.0.0.1"
COMMIT = b"\x00\x02\xb0\x12\x00\x00"  # The whole Bolt message.


def dead_end() -> socket.socket:
    """Hold a port on which nothing listens."""
    held = socket.socket()
    held.bind((LOOPBACK, 0))
    return held


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@dataclass
class Spare:
    server: LocalServer
    authority: Path

    def environment(self, scheme: str = "bolt") -> dict[str, str]:
        variables = self.server.env()
        return variables | {"NEO4J_URI": variables["NEO4J_URI"].replace("bolt", scheme)}

    def connect(self, scheme: str = "bolt", **options) -> lp.Database:
        uri, *auth = self.environment(scheme).values()
        return lp.connect(uri, auth=tuple(auth), **options)


@pytest.fixture(scope="session")
def spare(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Spare]:
    """It has a small heap, offers TLS, calls its database `social` and advertises a dead port."""
    home, authority = tmp_path_factory.mktemp("spare"), trustme.CA()
    authority.cert_pem.write_to_path(home / "authority.pem")
    issued = authority.issue_cert(LOOPBACK)
    issued.cert_chain_pems[0].write_to_path(home / "public.crt")
    (home / "private.key").write_bytes(_as_pkcs8(issued.private_key_pem.bytes()))
    with dead_end() as held:
        settings = {
            "initial.dbms.default_database": "social",
            "server.bolt.advertised_address": "{}:{}".format(*held.getsockname()),
            "server.bolt.tls_level": "OPTIONAL",
            "dbms.ssl.policy.bolt.enabled": "true",
            "dbms.ssl.policy.bolt.base_directory": str(home),
        }
        server = LocalServer(home, heap="512m", settings=settings)
        try:
            yield Spare(server, home / "authority.pem")
        finally:
            server.stop()


def _as_pkcs8(key: bytes) -> bytes:
    from cryptography.hazmat.primitives import serialization as forms

    return forms.load_pem_private_key(key, None).private_bytes(
        forms.Encoding.PEM, forms.PrivateFormat.PKCS8, forms.NoEncryption()
    )


class Relay:
    """Passes bytes to the server and back. It fails at the first that `fails_at` picks.

    Those bytes still arrive. Then every connection is cut, and no new one is taken.
    """

    def __init__(self, login: Login) -> None:
        self.login = login
        self.connections = 0
        self.fails_at: Callable[[bytes], bool] = lambda data: False
        self.failed = False
        self._listener = socket.create_server((LOOPBACK, 0))
        self._ends: list[socket.socket] = []
        self.uri = "bolt://{}:{}".format(*self._listener.getsockname())
        threading.Thread(target=self._accept, daemon=True).start()

    def connect(self) -> lp.Database:
        return lp.connect(self.uri, auth=(self.login.user, self.login.password))

    def cut(self) -> None:
        _shut(self._ends)

    def mend(self) -> None:
        self.fails_at, self.failed = lambda data: False, False

    def close(self) -> None:
        _shut([self._listener, *self._ends])
        for end in [self._listener, *self._ends]:
            end.close()

    def _accept(self) -> None:
        address = urlsplit(self.login.uri)
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if self.failed:
                    near.close()
                    continue
                far = socket.create_connection((address.hostname, address.port))
                self.connections += 1
                self._ends += [near, far]
                for source, sink in ((near, far), (far, near)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    threading.Thread(target=self._pass, args=(source, sink), daemon=True).start()

    def _pass(self, source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            while (data := source.recv(1 << 16)) and not self.failed:
                self.failed |= (fatal := self.fails_at(data))
                sink.sendall(data)
                if fatal and COMMIT in data:
                    return  # The cut comes with the reply, so that the commit is over by then.
                if self.failed:
                    break
        _shut(self._ends if self.failed else [source, sink])


def _shut(ends: list[socket.socket]) -> None:
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def relay(login: Login, monkeypatch: pytest.MonkeyPatch) -> Iterator[Relay]:
    """A way to the shared server that can fail. Clients give up on it without waiting."""
    monkeypatch.setattr("linkpred_neo4j.connection._RETRY_SECONDS", 0.0)
    with closing(Relay(login)) as opened:
        yield opened
