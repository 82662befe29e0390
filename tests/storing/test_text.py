"""Whatever a name or an id holds, it reaches Neo4j and comes back unchanged."""

import json

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import linkpred_neo4j as lp
from linkpred_neo4j.templates import literal
from linkpred_neo4j.templates import name as quoted
from tests.storing.stored import events, everything, suggested

ODD = "a`b\\u0060 \\ '\" {{ 7 }} {% x %} {0} %s $top // /* ; [red]x[/] \x1b[31m\n\u2028é😀"
KEYWORDS = "MATCH null true NOT IS IN END CASE WHEN THEN AS WHERE DISTINCT count all NaN Infinity"

PIECES = ["\\", "u0060", "u005C", "u0027", "`", "'", '"', "\n", "\x85", "$", "/*", " "]
TEXTS = st.lists(
    st.sampled_from(PIECES) | st.characters(min_codepoint=1, codec="utf-8"), min_size=1
)


@settings(max_examples=10, derandomize=True, deadline=None, database=None)
@given(texts=st.lists(TEXTS.map("".join), min_size=10, max_size=10))
@example(texts=[ODD, *KEYWORDS.split()])
def test_names_and_literals_read_back_exactly(db, texts):
    written = dict(zip(texts, texts, strict=True))

    assert db.connection.read(f"RETURN {literal(written)}")[0][0] == written


def test_every_kind_of_parameter_has_a_literal(db):
    value = [None, True, -3, 1e300, 1e-7, float("inf"), "\0", {"a": [[]]}]

    assert db.connection.read(f"RETURN {literal(value)}")[0][0] == value


@pytest.mark.parametrize("text", ["", "a\0"])
def test_a_name_that_neo4j_cannot_have_is_refused(text):
    with pytest.raises(lp.InputError, match="does not allow"):
        quoted(text)


@pytest.mark.parametrize("text", [ODD, "NOT"], ids=["odd", "keyword"])
def test_a_loaded_network_keeps_its_text(db, cypher, text):
    a, b, c, d = (f"{text}{letter}" for letter in "abcd")
    people = pd.DataFrame({"id": [a, c], text: [text] * 2})
    network = db.load([(a, b, text), (b, c, text)], text, type=3, nodes=people, attribute=text)
    try:
        network.link(b, d)
        network.link(a, d, type=text)
        network.unlink(a, d, type=text)
        network.trust(f"{text}={text}", 0.5)
        network.dismiss(a, d)
        options = {"metric": "common_neighbors", "type_weight": {text: 2}, "where": {text: text}}

        assert suggested(db.network(text), a, **options) == {c: 2 * 2 + 0.5}
        assert set(events(network)) == {(*ends, text, None, 1) for ends in [(a, b), (b, c), (b, d)]}
        assert everything(network)["nodes"][0, a, None] == {text: text}

        query = network.query(node=a, **options)
        given = cypher(f"RETURN {literal(query.parameters)}")[0][0]
        assert [row["candidate"] for row in cypher(query.cypher, **given)] == [c]
    finally:
        network.drop()


@pytest.mark.parametrize("text", [ODD, "END"], ids=["odd", "keyword"])
def test_an_attached_graph_may_have_any_names(db, cypher, text):
    label, weight = f"`{quoted(text).strip('`')}`", f"{text} "
    node, link = (
        f"(:{label} {{{label}: $ids[%d]}})",
        f"[:{label} {{{label}: 5, {quoted(weight)}: 2}}]",
    )
    ids = [f"{text}{letter}" for letter in "abc"]
    first, second, third = (node.replace("%d", str(n)) for n in range(3))
    cypher(f"CREATE {first}-{link}->{second}-{link}->{third}", ids=ids)
    try:
        network = db.attach(text, key=text, type=text, time=text, weight=weight)
        network.trust(ids[1], 0.5)

        assert suggested(network, ids[0], weighted=True, half_life=1) == {ids[2]: 2 * 2 * 0.5 / 2}
        assert len(events(network)) == 2
        assert text in {one.label for one in db.attach()}
        network.drop()
    finally:
        cypher(f"MATCH (node:{label}) DETACH DELETE node")


def test_a_terminal_is_shown_escapes_and_a_program_the_exact_text(cli, db, tmp_path):
    name = "it's {x} [bold] `é` $HOME"
    file = tmp_path / f"{name}.json"
    file.write_text(json.dumps([{"source": "a", "target": "b"}, {"source": "b", "target": ODD}]))

    cli("load", file)
    try:
        table = cli("suggest", "a", "-n", name).stdout
        exact = cli("suggest", "a", "-n", name, "--format", "json").stdout
    finally:
        db.drop(name)

    assert "[red]x[/] \\x1b[31m\\n" in table and "\x1b" not in table
    assert json.loads(exact)[0]["candidate"] == ODD
