"""The manual's examples run, and print what the manual says.

After a deliberate change of output, LINKPRED_REWRITE_DOCS=1 writes the new output into the pages.
"""

import os
import re
import runpy
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import linkpred_neo4j as lp
from linkpred_neo4j.cli import app

ROOT = Path(__file__).parent.parent
EXAMPLES = [ROOT / "README.md", ROOT / "docs/python.md", *sorted(ROOT.glob("docs/recipes/*.md"))]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def run_console(block):
    """Give the block with each command's real output. `cat FILE` shows a file, so it makes it."""
    transcript = ""
    for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        program, *words = shlex.split(line)
        if program == "cat":
            Path(words[0]).write_text(shown, "utf-8")
        else:
            done = CliRunner().invoke(app, words, catch_exceptions=False)
            assert done.exit_code == 0, done.output
            shown = done.stdout
        transcript += f"$ {line}\n{shown}"
    return transcript


@pytest.fixture
def new_user(db, cypher, cli_environment, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD"):
        monkeypatch.setenv(name, cli_environment[name])
    before = {one.name for one in db.networks()}
    yield
    for name in {one.name for one in db.networks()} - before:
        db.drop(name)
    cypher("MATCH (node:Employee) DETACH DELETE node")


@pytest.mark.parametrize("page", EXAMPLES, ids=lambda page: page.stem)
def test_the_examples_run_as_shown(page, new_user, cypher):
    def run(match):
        language, block = match.groups()
        if language == "console":
            block = run_console(block)
        elif language == "cypher":
            assert cypher(block) or block.startswith("CREATE")
        else:
            exec(block, variables)
        return f"```{language}\n{block}```"

    text, variables = page.read_text("utf-8"), {}
    if page.name == "README.md":
        run_console("$ linkpred-neo4j demo\n")
    result = re.sub(r"```(console|cypher|python)\n(.*?)```", run, text, flags=re.DOTALL)

    if os.environ.get("LINKPRED_REWRITE_DOCS"):
        page.write_text(result, "utf-8")
    else:
        assert result == text


def test_the_command_reference_is_up_to_date():
    generator = runpy.run_path(str(ROOT / "docs/make_reference.py"))

    assert generator["PAGE"].read_text("utf-8") == generator["reference"]()


def test_every_metric_is_in_the_manual():
    page = (ROOT / "docs/metrics.md").read_text("utf-8")

    assert [one.metric for one in lp.metrics() if f"| `{one.metric}` |" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))

    assert [target for target in targets if not (page.parent / target).exists()] == []
