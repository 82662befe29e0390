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


def middle(drawn):
    box = drawn.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def node(page, name):
    return page.locator(".node", has_text=name)


def test_a_click_on_a_predicted_link_shows_why_with_names_as_text(page):
    on_the_link = page.locator(".predicted .curve").first.evaluate("""(curve) => {
        const {x, y} = curve.getPointAtLength(curve.getTotalLength() / 2)
            .matrixTransform(curve.getScreenCTM());
        return [x, y];
    }""")

    page.mouse.click(*on_the_link)

    assert page.inner_text("#why h2") == "Ann – Zoë"
    cells = page.locator("#why td").all_inner_texts()
    assert cells == ["Bob", "0.5000", "2 links", MARKUP, "0.3333", "3 links"]
    assert page.locator("img").count() == 0
    assert page.locator(".label.faded").all_text_contents() == ["Dan"]


def test_a_click_on_a_node_picks_it_out_and_one_beside_it_undoes_that(page):
    node(page, "Dan").click()
    assert page.locator("#predictions button").all_text_contents() == ["Ann – Dan0.3333"]
    assert page.locator(".label.faded").count() == 2

    page.mouse.click(2, 2)
    assert page.locator(".faded").count() == 0


def test_a_search_ignores_case_and_accents_and_goes_to_the_node(page):
    page.fill("#search", "ZOE")

    assert page.locator("#found button").all_inner_texts() == ["Zoë"]
    assert page.locator("#predictions button").count() == 1
    assert middle(node(page, "Zoë")) == pytest.approx(middle(page.locator("#graph")), abs=1)


def test_the_wheel_zooms(page):
    before = node(page, "Ann").bounding_box()["width"]

    page.mouse.move(300, 300)
    page.mouse.wheel(0, -300)

    page.evaluate("new Promise((done) => setTimeout(done, 200))")
    assert node(page, "Ann").bounding_box()["width"] > before
