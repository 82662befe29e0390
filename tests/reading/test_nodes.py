import pytest

from linkpred_neo4j.errors import InputError


def test_a_node_file_brings_names_properties_and_isolated_nodes(see, saved):
    nodes = saved("Staff\n\nCity;Label;ID\nOslo;Ann;a\n;Cy;c\nRome;Dee;\n", "staff.csv")

    seen = see([("a", "b")], nodes=[nodes], attributes=["city"])

    assert seen.nodes == [(0, "a", "Ann", {"City": "Oslo"}), (0, "b", None, {}), (0, "c", "Cy", {})]
    assert (seen.attributes, seen.features) == (("City",), [("a", "City", "Oslo")])
    assert "staff.csv: skipped line 6: no id" in seen.notes


def test_a_node_on_several_rows_has_each_value_as_a_feature(see, saved):
    nodes = saved('id,it\'s "a/b",age\na,x,\na,y,3\na,x,4\n', "nodes.csv")

    seen = see([("a", "b")], nodes=[nodes], attributes=['it\'s "a/b"'])

    assert seen.nodes[0][3] == {'it\'s "a/b"': "x", "age": "3"}
    assert [value for *_, value in seen.features] == ["x", "y"]


@pytest.mark.parametrize(
    "text", ["id\nAnn Lee\nCy Po\n", "Ann Lee\nCy Po\n", "town,who\nOslo,Ann Lee\nRome,Cy Po\n"]
)
def test_the_id_column_is_the_one_that_the_links_use(see, saved, text):
    assert see([("Ann Lee", "b")], nodes=[saved(text)]).ids == ["Ann Lee", "Cy Po", "b"]


def test_an_unknown_attribute_gets_the_choices(see, saved):
    with pytest.raises(InputError, match=r"'town'.*'city'"):
        see([("a", "b")], nodes=[saved("id,city\na,x\n")], attributes=["town"])


@pytest.mark.parametrize(
    ("links", "nodes"),
    [
        ("user,item_id\n1,1\n", "item_id,name\n1,Tea\n"),
        (":START_ID(User),:END_ID(Item)\n1,1\n", "code:ID(Item),name:string\n1,Tea\n"),
        ("user,item\n2,1\n", "id,name\n1,Tea\n"),
    ],
)
def test_a_node_file_finds_its_side(read, saved, links, nodes):
    seen = read(links, two_mode=True, nodes=[saved(nodes, "nodes.csv")])

    assert [(side, name) for side, _, name, _ in seen.nodes] == [(0, None), (1, "Tea")]


def test_a_node_file_that_fits_both_sides_is_refused(read, saved):
    with pytest.raises(InputError, match="head the id column 'user' or 'item'"):
        read("user,item\n1,1\n", two_mode=True, nodes=[saved("id,name\n1,Tea\n", "nodes.csv")])


def test_a_spreadsheet_error_is_not_an_attribute_to_share(see, saved):
    nodes = saved("id,city\na,#N/A\nb,#N/A\nc,Oslo\n", "nodes.csv")

    assert see([("a", "c")], nodes=[nodes], attributes=["city"]).features == [("c", "city", "Oslo")]
