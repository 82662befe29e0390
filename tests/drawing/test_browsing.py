"""The queries for Neo4j Browser, on a server and in Chromium."""

from urllib.parse import parse_qs, urlsplit

import neo4j
import pytest

import linkpred_neo4j as lp

AWKWARD = "R&D #1 + 5%20; it's \\u000A `$top`"
LINKS = [("Ann", "Bob"), ("Bob", "Zoe"), ("Ann", AWKWARD), (AWKWARD, "Zoe"), ("Zoe", "Far")]
LINKS += [("Far", "Off"), *((f"{n}" * 900, f"{n + 1}" * 900) for n in range(9))]


@pytest.fixture(scope="module")
def network(db, name):
    return db.load(LINKS, name, replace=True)


@pytest.fixture(scope="module")
def drawn(db):
    """Run the query of an address, and give the ids of the nodes and the types of the links."""

    def run(visit):
        (query,) = parse_qs(urlsplit(visit.url).query)["arg"]
        graph = db.connection.driver.execute_query(
            query, routing_="r", result_transformer_=neo4j.Result.graph
        )
        return {node["id"] for node in graph.nodes}, sorted(r.type for r in graph.relationships)

    return run


@pytest.mark.parametrize(
    ("nodes", "options", "expected", "links"),
    [
        (["Ann"], {}, {"Ann", "Bob", AWKWARD, "Zoe"}, 4),
        (["Off"], {"metric": "katz", "top": 2}, {"Off", "Far", "Zoe", "Bob"}, 3),
        ([AWKWARD], {"view": "neighbourhood"}, {AWKWARD, "Ann", "Zoe"}, 2),
        (["Bob", "Far"], {}, {"Bob", "Zoe", "Far"}, 2),
        (["Ann", "Bob"], {}, {"Ann", AWKWARD, "Zoe", "Bob"}, 3),
        ([], {"top": 3}, {"Zoe", "1" * 900, "2" * 900}, 1),
    ],
)
def test_each_view_returns_its_part_of_the_graph(network, drawn, nodes, options, expected, links):
    assert drawn(network.browse(*nodes, open=False, **options)) == (expected, ["LINK"] * links)


def test_stored_suggestions_are_drawn(network, drawn):
    network.suggest("Far", top=1, store=True)

    stored = drawn(network.browse(view="stored", open=False))

    assert stored == ({"Far", "Bob"}, ["LINKPRED_SUGGESTS"])
    assert drawn(network.browse("Ann", view="stored", open=False)) == (set(), [])
    assert "LINKPRED_SUGGESTS" in drawn(network.browse("Far", open=False))[1]


def test_a_view_needs_the_right_number_of_nodes(network):
    with pytest.raises(lp.InputError, match="With no node, --view must be best-linked or stored"):
        network.browse(view="why", open=False)


def test_a_query_that_is_too_long_for_an_address_is_left_to_be_pasted(network):
    visit = network.browse("5" * 900, metric="katz", open=False)

    assert not visit.carries_query
    assert "arg" not in visit.url
    assert "9" * 900 in visit.query


def test_the_command_prints_the_address_and_no_password(network, cli, login):
    done = cli("browse", "Ann", "--no-open", "--network", network.name)

    assert parse_qs(urlsplit(done.stdout.strip()).query)["dbms"] == [login.uri]
    assert "Log in" in done.stderr
    assert login.password not in done.stdout + done.stderr


@pytest.mark.slow
def test_browser_draws_the_suggestions_and_runs_what_query_prints(network, chromium, login):
    from playwright.sync_api import expect

    def run(text=None):
        if text:
            page.locator("#monaco-main-editor").click()
            page.keyboard.insert_text(text)
        page.get_by_test_id("editor-Run").click()

    expect.set_options(timeout=60_000)
    network.suggest(AWKWARD, top=1, store=True)
    page = chromium.new_page()
    newest = page.get_by_test_id("frame").first
    visit = network.browse(AWKWARD, top=1, open=False, browser_url=login.browser_url)
    page.goto(visit.url)
    page.get_by_test_id("username").fill(login.user)
    page.get_by_test_id("password").fill(login.password)
    page.get_by_test_id("connect").click()
    expect(page.get_by_test_id("frameCommand").first).to_contain_text(":play start")

    run()
    expect(page.locator("g.node")).to_have_count(4)
    shown = page.locator("g.node").evaluate_all("all => all.map(g => g.__data__.propertyMap.id)")
    assert set(shown) == {AWKWARD, "Ann", "Zoe", "Bob"}
    assert {"Ann", "Zoe", "Bob"} <= {
        one.strip() for one in page.locator("g.node").all_text_contents()
    }

    run(visit.style)
    expect(page.locator('g.relationship path[fill="#D55E00"]')).to_have_count(1)

    query = network.query("jaccard", AWKWARD, top=1, max_degree=9)
    run(query.removesuffix(query.cypher))
    expect(newest.locator(".fa-check-square-o")).to_have_count(len(query.parameters))
    run(query.cypher)
    expect(newest.locator("tbody td").nth(2)).to_contain_text('"Bob"')

    # Plain values go in a map, in which Browser takes every number for a float.
    query = network.query("jaccard", "Ann", top=1, max_degree=9)
    comment = query.splitlines()[0]
    run(comment[comment.index(":param") :])
    expect(newest).to_contain_text('"node": "Ann"')
    run(query)
    expect(newest.locator("tbody td").nth(2)).to_contain_text('"Zoe"')

    query = network.query("jaccard", "Bob", top=1, max_degree=9)
    run(query.splitlines()[0].partition("first run ")[2])
    expect(newest).to_contain_text("maxDegree")
    run(query)
    expect(newest.locator("tbody td").nth(1)).to_contain_text('"Bob"')
