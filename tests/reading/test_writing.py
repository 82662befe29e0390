import errno
import gzip
import json
from dataclasses import replace

import networkx as nx
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkpred_neo4j.errors import FormatVersionError, InputError
from linkpred_neo4j.output import format_of, guard_formula, restore_formula, whole_file, write_rows
from linkpred_neo4j.reading import ReadOptions, read_network, write_network

ODD_IDS = [
    "=1+1",
    "'=1",
    "-1",
    "'-1",
    "# x",
    "%y",
    "007",
    'a"b',
    "a,b;c\td",
    "a\r\nb",
    "`{\\u0060}",
]
LINKS = [("a", "b", -0.1, "2024-03-14 10:30:00.25", "=x"), ("a", "b", 2, None, None)]
COLUMNS = {"weight": 3, "time": 4, "type": 5}
NODES = {"nodes": [[{"id": "z", "name": "Zoe", "city": "Oslo"}, {"id": "b", "city": "Rome"}]]}


@pytest.fixture
def exported(tmp_path):
    def exported(data, name, **options):
        with read_network(data, ReadOptions(**options)) as tidy:
            write_network(tidy, tmp_path / name)
        return tmp_path / name

    return exported


@pytest.mark.parametrize("suffix", ["csv", "tsv", "csv.gz", "json", "jsonl", "parquet", "graphml"])
def test_an_export_loads_back_to_the_same_events(see, exported, suffix):
    links = LINKS + [(odd, "a", 1, "2020-01-01", "met") for odd in ODD_IDS]

    assert see(exported(links, f"out.{suffix}", **COLUMNS)).events == see(links, **COLUMNS).events


@pytest.mark.parametrize("shape", [{}, {"directed": True}, {"groups": True}])
def test_a_lossless_export_loads_back_to_the_same_network(see, exported, shape):
    links, options = [*LINKS, ("a", "c", 1, None, None)], COLUMNS | NODES | shape
    original = see(links, attributes=["city"], **options)

    again = see(exported(links, "out.linkpred", attributes=["city"], **options))

    assert replace(again, report=original.report) == original


def test_graphml_keeps_sides_and_properties_for_other_tools(see, exported):
    path = exported(LINKS, "out.graphml", two_mode=True, **COLUMNS, **NODES)

    assert nx.read_graphml(path).number_of_edges() == 2
    assert see(path).nodes[2] == (1, "z", "Zoe", {"city": "Oslo", "bipartite": "1"})


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        (b'"version": 1', b'"version": 2', FormatVersionError),
        (b"[0,1,", b"[0,7,", InputError),
        (b'"b"', b'"a"', InputError),
        (b'"events": 2', b'"events": 3', InputError),
    ],
)
def test_a_newer_or_damaged_lossless_file_is_refused(read, exported, old, new, error):
    content = gzip.decompress(exported(LINKS, "out.linkpred").read_bytes())

    with pytest.raises(error):
        read(content.replace(old, new))


def test_a_lossless_file_of_version_1_loads(read):
    seen = read(
        '{"format": "linkpred", "version": 1, "directed": true, "two_mode": false, '
        '"weighted": true, "clock": "years", "attributes": [], '
        '"rows": {"nodes": 2, "events": 1, "features": 0, "members": 0}}\n'
        '["nodes",[[0,0,"a",null,null],[1,0,"b","Bob",null]]]\n["events",[[1,0,"met",2004,0.5]]]\n'
    )

    assert seen.events == [("b", "a", "met", 2004, 0.5)]


def test_csv_guards_formulas_and_joins_lists(capsys):
    rows = [
        {"node": "=A1", "score": -1, "via": ["x", "y"]},
        {"node": "-1", "score": None, "via": []},
    ]

    write_rows(rows, ["node", "score", "via"], "csv", None)

    assert capsys.readouterr().out == 'node,score,via\n"\'=A1",-1,"x; y"\n-1,,\n'


@settings(derandomize=True)
@given(st.text("'=+-@\t1.ea"))
def test_guarding_a_formula_is_undone_exactly(text):
    assert restore_formula(guard_formula(text)) == text
    assert not guard_formula(text).startswith(("=", "@", "\t"))


@pytest.mark.parametrize("count", [0, 2])
def test_json_is_a_list_of_the_chosen_fields(capsys, count):
    write_rows(
        [{"node": "=é", "auc": float("nan"), "more": 1}] * count, ["node", "auc"], "json", None
    )

    assert json.loads(capsys.readouterr().out) == [{"node": "=é", "auc": None}] * count


def test_parquet_columns_get_the_type_of_all_their_values(tmp_path):
    rows = [
        {"node": "007", "rank": 1, "score": 1, "via": [], 'a "b".c': None},
        {"node": "=1", "rank": 2, "score": 1 / 3, "via": ["x, y", "'"], 'a "b".c': True},
    ]

    write_rows(rows, list(rows[0]), "parquet", tmp_path / "out.parquet")

    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == rows


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")

    with pytest.raises(InputError, match="No space left"), whole_file(path) as stream:
        stream.write(b"new")
        raise OSError(errno.ENOSPC, "No space left on device")

    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_unknown_extension_gets_the_choices(tmp_path):
    assert format_of(tmp_path / "OUT.CSV") == "csv"
    with pytest.raises(InputError, match=r"\.parquet"):
        format_of(tmp_path / "out.doc")
