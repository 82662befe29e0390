"""The web page, in Chromium."""

import pytest

MARKUP = "</script><img src=x onerror=alert(1)><!--"


@pytest.fixture(scope="module")
def address(db, name, tmp_path_factory):
    links = [("Ann", "Bob"), ("Bob", "Zoë"), ("Ann", MARKUP), (MARKUP, "Zoë"), (MARKUP, "Dan")]
    path = tmp_path_factory.mktemp("page") / "ann.html"
    db.load(links, name, replace=True).plot("Ann", output=path)
    return path.as_uri()


@pytest.fixture
def page(chromium, address):
    """The page, which must ask for no other file and raise no error or dialog."""
    troubles = []
    with chromium.new_page(offline=True) as page:
        page.on("request", lambda request: request.url == address or troubles.append(request))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: troubles.append(dialog) or dialog.dismiss())
        page.goto(address)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        yield page
    assert not troubles


def test_a_click_on_a_predicted_link_shows_why_with_names_as_text(page):
    middle = page.evaluate("""() => {
        const [a, b] = ["from", "to"].map((end) => network.getPosition(graph.predictions[0][end]));
        return network.canvasToDOM({x: (a.x + b.x) / 2, y: (a.y + b.y) / 2});
    }""")

    page.mouse.click(middle["x"], middle["y"])

    assert page.inner_text("#why h2") == "Ann – Zoë"
    cells = page.locator("#why td").all_inner_texts()
    assert cells == ["Bob", "0.5000", "2 links", MARKUP, "0.3333", "3 links"]
    assert page.locator("img").count() == 0


def test_a_search_ignores_case_and_accents_and_goes_to_the_node(page):
    page.fill("#search", "ZOE")

    assert page.locator("#found button").all_inner_texts() == ["Zoë"]
    assert page.locator("#predictions button").count() == 1
    assert page.evaluate("network.getViewPosition()") == pytest.approx(
        page.evaluate("network.getPosition(graph.predictions[0].to)"), abs=1
    )


def test_the_wheel_zooms(page):
    before = page.evaluate("network.getScale()")

    page.mouse.move(300, 300)
    page.mouse.wheel(0, -300)

    page.evaluate("new Promise((done) => setTimeout(done, 200))")
    assert page.evaluate("network.getScale()") > before
