import json
import zipfile
from datetime import UTC, datetime

import networkx as nx
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading import limits
from linkpred_neo4j.reading.formats import records

NOON = datetime(2024, 3, 14, 12, tzinfo=UTC)
COLUMNS = {"source": [1.0, None, 12.0], "target": ["007", "x", "=y"], "time": [NOON] * 3}


def parquet(columns, folder):
    (folder / "a1.parquet").write_text("what the pattern would match")
    with (folder / "a[1].parquet").open("wb") as stream:
        pl.DataFrame(columns).write_parquet(stream)
    return folder / "a[1].parquet"


@pytest.mark.parametrize(
    "make",
    [
        lambda columns, _: pd.DataFrame(columns),
        lambda columns, _: pd.DataFrame(columns, dtype=object),
        lambda columns, _: pd.DataFrame(columns).astype({"source": "category"}).set_index("target"),
        lambda columns, _: pl.DataFrame(columns),
        lambda columns, _: pl.LazyFrame(columns),
        lambda columns, _: pa.table(columns),
        lambda columns, _: pa.table(columns).to_pylist(),
        lambda columns, _: columns,
        parquet,
    ],
)
def test_typed_tables_give_whole_numbers_as_ids_and_name_gaps(see, tmp_path, make):
    seen = see(make(COLUMNS, tmp_path))

    assert (seen.links, seen.times) == (["007-1", "12-=y"], [NOON.timestamp()] * 2)
    assert str(seen.report.skipped[0]).startswith("Skipped row 2:")


def test_further_values_of_a_tuple_are_picked_by_number(see):
    assert see(iter([("a", "b", 5), ("b", "c", 0.5)]), weight=3).weights == [5, 0.5]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (["ab"], "row 1: 'ab' is not a pair"),
        (5, "type int"),
        ([], "holds no links"),
        ([("a", "\ud800")], "not valid Unicode"),
    ],
)
def test_other_objects_are_refused(see, data, message):
    with pytest.raises(InputError, match=message):
        see(data)


def test_a_networkx_graph_brings_everything(see):
    graph = nx.MultiDiGraph([(2, 1, {"weight": 3, "type": "calls"}), (2, 1, {})])
    graph.add_node("far", name="Far Away", city="Oslo")

    seen = see(graph, attributes=["city"])

    assert seen.directed
    assert seen.events == [("2", "1", "calls", None, 3), ("2", "1", None, None, 1)]
    assert seen.nodes[2] == (0, "far", "Far Away", {"city": "Oslo"})


def test_a_bipartite_graph_is_two_mode(see):
    seen = see(nx.davis_southern_women_graph())

    assert (seen.two_mode, sum(side for side, *_ in seen.nodes)) == (True, 14)


@pytest.mark.parametrize(
    "text",
    [
        '[["a", "b"], ["b", "c"]]',
        '["a", "b"]\n["b", "c"]',
        '[{"source": "a", "target": "b"}, {"target": "c", "source": "b", "tags": [1]}]',
        '{"from": "a", "to": "b", "tags": []}\n{"from": "b", "to": "c"}\n',
        '{"edges": [["a", "b"], ["b", "c"]]}',
        pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"]}).to_json(),
        json.dumps(nx.node_link_data(nx.path_graph("abc"), edges="links")),
        json.dumps(nx.cytoscape_data(nx.path_graph("abc"))),
        '{"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}], "links": [[0, 1], [1, 2]]}',
    ],
)
def test_json_is_read_in_its_usual_shapes(read, text, monkeypatch):
    monkeypatch.setattr(records, "CHUNK", 7)

    assert read(text, "links.json").links == ["a-b", "b-c"]


def test_json_that_is_cut_short_is_refused(read):
    with pytest.raises(InputError, match="line 3: the JSON is broken"):
        read('[\n["a", "b"],\n', "links.json")


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the survey"])
    sheets = {
        "Edges": [
            ["Survey"],
            [],
            [None, "From", "To", "Date"],
            [None, 1.0, 2, datetime(2024, 3, 14)],
        ],
        "Other": [["x", "y"], ["y", "#N/A"]],
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "survey.xlsx")
    return tmp_path / "survey.xlsx"


def test_a_workbook_is_read_from_its_sheet_of_links(see, workbook):
    seen = see(workbook)

    assert (seen.links, seen.clock) == (["1-2"], "calendar")
    assert "--sheet" in seen.notes


def test_another_sheet_can_be_named(see, workbook):
    assert see(workbook, sheet="other").links == ["x-y"]
    with pytest.raises(InputError, match=r"no sheet 'Third'.*'Edges'"):
        see(workbook, sheet="Third")


def test_a_zip_that_is_no_workbook_is_refused(see, tmp_path):
    with zipfile.ZipFile(tmp_path / "links.zip", "w") as archive:
        archive.writestr("links.csv", "a,b\n")

    with pytest.raises(InputError, match="Unpack it"):
        see(tmp_path / "links.zip")


def test_a_workbook_that_unpacks_too_far_is_refused(see, workbook, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    monkeypatch.setattr(limits, "UNPACKED_RATIO", 1)

    with pytest.raises(InputError, match="unpacks to more than"):
        see(workbook)
