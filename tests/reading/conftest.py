import json
from dataclasses import dataclass

import pytest

from linkpred_neo4j.reading import ReadOptions, Report, read_network


@dataclass
class Seen:
    """All that a Tidy holds, by id in place of key."""

    directed: bool
    two_mode: bool
    weighted: bool
    clock: str | None
    attributes: tuple[str, ...]
    nodes: list[tuple]
    events: list[tuple]
    features: list[tuple]
    members: list[tuple]
    report: Report

    @property
    def ids(self):
        return [node[1] for node in self.nodes]

    @property
    def links(self):
        return [f"{source}-{target}" for source, target, *_ in self.events]

    @property
    def times(self):
        return [event[3] for event in self.events]

    @property
    def weights(self):
        return [event[4] for event in self.events]

    @property
    def notes(self):
        return " ".join(self.report.notes)


@pytest.fixture(scope="session")
def see():
    def see(data, **options):
        with read_network(data, ReadOptions(**options)) as tidy:
            nodes = list(tidy.rows("FROM nodes ORDER BY key"))
            assert [node[0] for node in nodes] == list(range(len(nodes)))
            ids = [node[2] for node in nodes]
            return Seen(
                *(tidy.directed, tidy.two_mode, tidy.weighted, tidy.clock, tidy.attributes),
                [(*node[1:4], json.loads(node[4] or "{}")) for node in nodes],
                [(ids[s], ids[t], *rest) for s, t, *rest in tidy.rows("FROM events ORDER BY ALL")],
                [(ids[n], *rest) for n, *rest in tidy.rows("FROM features ORDER BY ALL")],
                [(g, ids[n], time) for g, n, time in tidy.rows("FROM members ORDER BY ALL")],
                tidy.report,
            )

    return see


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="links.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


@pytest.fixture
def read(see, saved):
    """Read the given text or bytes as a file."""
    return lambda content, name="links.csv", **options: see(saved(content, name), **options)
