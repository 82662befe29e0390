"""The command line as a shell sees it."""

import csv
import inspect
import json
import os
import re
import subprocess
import sys
from importlib.metadata import version
from math import log

import pytest
import typer
from typer.testing import CliRunner

import linkpred_neo4j as lp
from linkpred_neo4j.cli import app

COMMANDS = typer.main.get_command(app).commands
# Options that say where to connect and how to print have no counterpart in a method.
PLUMBING = {"uri", "user", "database", "timeout", "network", "format", "output", "cypher", "style"}


@pytest.fixture
def ask(cli, name):
    return lambda *words, **more: cli(*words, "-n", name, **more)


@pytest.fixture
def loaded(ask, tmp_path):
    def load(content):
        (tmp_path / "links.csv").write_bytes(content.encode())
        return ask("load", tmp_path / "links.csv", "--replace")

    return load


def test_a_spreadsheet_export_is_loaded_reported_and_scored(loaded, ask):
    report = loaded("\ufeffsource;target;weight\r\na;b;0,5\r\nb;c;1,25\r\nb;b;1\r\na;b;1\r\n")

    assert "3 nodes and 2 links from 4 rows (1 repeat merged, 1 self-loop dropped" in report.stdout
    metrics = "--metric", "adamic_adar", "--metric", "common_neighbors"
    rows = json.loads(ask("score", "a", "c", *metrics, "--weighted", "--format", "json").stdout)
    assert [row["score"] for row in rows] == pytest.approx([1.875 / log(2), 1.875])
    assert list(rows[0]) == ["source", "target", "metric", "score"]


def test_ids_that_look_like_numbers_stay_text(loaded, ask, tmp_path):
    report = loaded("007,7\n7,NA\n1e5,100000\n1.0,1\n9007199254740993,9007199254740992\n")

    assert "9 nodes and 5 links" in report.stdout
    ask("suggest", "007", "-m", "common_neighbors", "--output", tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text()) == [
        {
            "node": "007",
            "candidate": "NA",
            "rank": 1,
            "score": 1,
            "metric": "common_neighbors",
            "via": ["7"],
        }
    ]


def test_incomplete_lines_are_named_on_stderr(loaded):
    report = loaded("source, target\na, b\nb ,c\nc,\n,d\n\n")

    assert "3 nodes and 2 links" in report.stdout
    assert "lines 4 and 5" in report.stderr


def test_a_file_of_pairs_is_scored_in_order(graph_of, ask, tmp_path):
    graph_of("Ann-Bob Bob-Zoe Cy-Di")
    (tmp_path / "pairs.csv").write_text("Zoe,Ann\nAnn,Cy\nZoe,Ann\n")

    done = ask("score", "--pairs", tmp_path / "pairs.csv", "--format", "csv")

    rows = csv.DictReader(done.stdout.splitlines())
    assert [float(row["score"]) for row in rows] == [0.5, 0, 0.5]


def test_no_result_is_an_empty_list_and_an_error_prints_none(graph_of, ask):
    graph_of("a-b")

    assert json.loads(ask("suggest", "a", "--format", "json").stdout) == []
    failed = ask("suggest", "--all", "--metric", "magic", "--format", "json", fails=True)
    assert failed.stdout == ""
    assert failed.stderr.startswith("Error: There is no metric 'magic'. Choose from:")


def test_a_table_shows_markup_as_text_and_escapes_control_characters(graph_of, ask):
    graph_of([("a", "b"), ("b", "[red]x\x1b[2J")])

    assert "[red]x\\x1b[2J" in ask("suggest", "a").stdout


def test_a_closed_pipe_ends_the_command_quietly(graph_of, name, cli_environment):
    graph_of([("hub", leaf) for leaf in range(400)])
    words = [sys.executable, "-m", "linkpred_neo4j", "suggest", "--all", "-n", name]

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, env=cli_environment, **pipes) as command:
        command.stdout.readline()
        command.stdout.close()
        command.wait(timeout=60)  # Only a hang takes this long.
        assert command.stderr.read() == b""


def test_two_different_names_for_one_thing_are_refused(graph_of, ask, name):
    network = graph_of("a-b")

    assert f"Both 'other' and --network {name!r}" in ask("drop", "other", fails=True).stderr
    assert network.info().links == 1


def test_a_query_is_written_to_a_file_in_the_form_that_its_name_asks_for(graph_of, ask, tmp_path):
    graph_of("a-b")

    for file in ("q.cypher", "q.json"):
        ask("query", "--output", tmp_path / file)

    cypher = json.loads((tmp_path / "q.json").read_text("utf-8"))["cypher"]
    assert cypher in (tmp_path / "q.cypher").read_text("utf-8")


def test_a_clean_audit_says_so(graph_of):
    assert graph_of("a-b b-c").audit().caption.startswith("Found no duplicate")


def test_a_login_without_a_server_is_not_sent_to_the_local_one():
    with pytest.raises(lp.InputError, match="no server"):
        lp.connect(auth=("neo4j", "secret"))


def test_a_rescan_notices_an_edit_that_keeps_the_number_of_relationships(graph_of, cypher):
    network = graph_of("a-b b-c d-e")
    label = network.info().labels[0]
    cypher(
        f"MATCH (:{label} {{id: 'd'}})-[old]-(), (a:{label} {{id: 'a'}})--(b) "
        "DELETE old CREATE (b)-[:LINK]->(a)"
    )

    assert network.info(rescan=True).links == 2
    assert network.info().links == 2
    assert network.score("a", "c") == 1 / 2


# The bar has no delay here, and the command waits for it: so the test rests on no timing.
WITH_A_BAR = """
from linkpred_neo4j import feedback
from linkpred_neo4j.cli import main
from linkpred_neo4j.cli.app import command
from linkpred_neo4j.cli.printing import say

feedback.QUIET_SECONDS = 0

@command()
def work():
    if feedback._bar:
        feedback._bar._delay.join()
    with feedback.progress("Counting", 2) as advance:
        advance(1)
        feedback.note("A note.")
        say("A result.")
        advance(1)

main()
"""


def test_a_terminal_gets_a_bar_that_makes_way_for_notes_and_results():
    screen, terminal = pytest.importorskip("pty").openpty()
    words, env = [sys.executable, "-c", WITH_A_BAR, "work"], os.environ | {"TERM": "xterm"}

    with os.fdopen(screen, "rb", buffering=0) as reader, os.fdopen(terminal, "wb") as writer:
        subprocess.run(words, env=env, stdout=writer, stderr=writer, check=True)
        written = b""
        while b"A result." not in written:
            written += reader.read(4096)

    assert b"Working" in written and b"Counting" in written and b"50%" in written
    # What stays of a line is what follows its last erasure.
    lines = [line.rpartition("\x1b[2K")[2] for line in written.decode().splitlines()]
    assert {"A note.", "A result."} <= set(lines)


def test_a_pipe_gets_no_bar():
    done = subprocess.run(
        [sys.executable, "-c", WITH_A_BAR, "work"], capture_output=True, text=True
    )

    assert (done.stdout, done.stderr) == ("A result.\n", "A note.\n")


def test_help_names_each_value_and_gives_flags_none():
    shown = CliRunner().invoke(app, ["suggest", "--help"]).output

    for term in ("NODES...", "-m, --metric METRIC", "--top N", "--all", "--side source|target"):
        assert re.search(f"^  {re.escape(term)}  ", shown, re.MULTILINE), term


def test_the_version_is_shown():
    assert version("linkpred-neo4j") in CliRunner().invoke(app, ["--version"]).output


def test_a_shell_completes_the_names_of_metrics(cli):
    typed = {"COMP_WORDS": "linkpred-neo4j suggest -m ja", "COMP_CWORD": "3"}

    assert cli(env=typed | {"_LINKPRED_NEO4J_COMPLETE": "complete_bash"}).stdout == "jaccard\n"


def test_help_imports_nothing_heavy():
    code = "import sys, linkpred_neo4j.cli; print(*{'neo4j', 'duckdb', 'numpy'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_a_group_and_an_example(command):
    assert COMMANDS[command].rich_help_panel
    assert f"Example: linkpred-neo4j {command}" in COMMANDS[command].help


@pytest.mark.parametrize("command", sorted(set(COMMANDS) - {"server", "drop", "export"}))
def test_the_api_has_every_command_with_the_same_options_and_defaults(command):
    from linkpred_neo4j.scoring.options import PLAIN, ScoringOptions

    method = getattr(lp.Network, command, None) or getattr(lp.Database, command)
    defaults = {key: one.default for key, one in inspect.signature(method).parameters.items()}
    if "options" in defaults:
        defaults |= {key: getattr(PLAIN, key) for key in ScoringOptions.__annotations__}

    assert set(defaults) - {"self", "options"} <= {one.name for one in COMMANDS[command].params}
    for option in COMMANDS[command].params:
        if option.name not in PLUMBING:
            assert option.name in defaults
            if defaults[option.name] is not inspect.Parameter.empty:
                assert (option.default or None) == (defaults[option.name] or None), option.name
