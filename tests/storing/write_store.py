"""Writes a small store as this release keeps it, with its answers, for later releases to open.

Run `python -m tests.storing.write_store` once for each new format. Never rewrite a released one.
"""

import gzip
import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import linkpred_neo4j as lp
from linkpred_neo4j.api.database import DEMO
from linkpred_neo4j.storing.catalog import attached_path
from linkpred_neo4j.storing.description import FORMAT

STORES = Path(__file__).with_name("stores")

QUESTIONS = [
    ("kept-friends", "Adam", {"metric": "resource_allocation"}),
    ("kept-friends", "Adam", {"metric": "preferential_attachment"}),
    ("kept-friends", "Adam", {"metric": "learned"}),
    ("kept-friends", "Adam", {"metric": "hierarchy"}),
    ("kept-teams", "a", {"metric": "common_neighbors", "half_life": "1y"}),
    ("kept-attached", "1", {"metric": "adamic_adar"}),
]

_NODES = "MATCH (node) RETURN id(node), labels(node), properties(node)"
_LINKS = "MATCH (a)-[link]->(b) RETURN id(a), id(b), type(link), properties(link)"
_OWN_GRAPH = """
CREATE (hub:KeptPerson {id: 0})
FOREACH (id IN [1, 2, 3, 4] | CREATE (hub)-[:KEPT_KNOWS]->(:KeptPerson {id: id}))
"""


def fill(db: lp.Database) -> None:
    friends = db.load(DEMO, "kept-friends")
    friends.train("learned")
    friends.train("hierarchy")
    friends.dismiss("Adam", "Dexter")
    friends.trust("Grace", 0.5)

    teams = [("g", "a", 2001), ("g", "b", 2001), ("h", "b", 2003), ("h", "c", 2003)]
    teams += [("i", "a", 2002), ("i", "b", 2002)]
    cities = [{"id": "a", "city": "Oslo"}, {"id": "d", "city": "Oslo"}]
    db.load(teams, "kept-teams", groups=True, time=3, nodes=[cities], attribute="city")

    db.connection.write(_OWN_GRAPH)
    attached = db.attach("KeptPerson", key="id", type="KEPT_KNOWS", network="kept-attached")
    attached.dismiss(1, 2)
    attached.trust(3, 0.5)


def answers(db: lp.Database) -> list[dict[str, float]]:
    found = (db.network(name).suggest(node, **options) for name, node, options in QUESTIONS)
    return [{row.candidate: row.score for row in rows} for rows in found]


def main() -> None:
    with TemporaryDirectory() as home:
        os.environ["LINKPRED_HOME"] = home
        server = lp.LocalServer()
        try:
            login = server.start()
            with lp.connect(login.uri, auth=(login.user, login.password)) as db:
                fill(db)
                attached = attached_path(db.connection, "kept-attached")
                store = {
                    "nodes": db.connection.scan(_NODES),
                    "links": db.connection.scan(_LINKS),
                    "attached": json.loads(attached.read_text()),
                    "answers": answers(db),
                }
        finally:
            server.stop()
    packed = gzip.compress(json.dumps(store).encode(), mtime=0)
    (STORES / f"format-{FORMAT}.json.gz").write_bytes(packed)


if __name__ == "__main__":
    main()
