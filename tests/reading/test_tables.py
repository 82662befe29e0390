import bz2
import gzip
import io
import lzma
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading import limits, read_network, read_pairs
from linkpred_neo4j.reading.formats import delimited
from linkpred_neo4j.reading.network import read_marked_pairs


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nb,c",
        "a b\r\nb   c\r",
        "a -> b\nb -> c\n",
        "a|b\nb|c\n",
        "a b {}\nb c {}\n",
        " TARGET ;Source;\nb;a;\n\n;;\nc;b;\n",
        '"from", "to"\n"a" , "b"\n"b", "c"\n',
        "My friends, 2024\n\nsource,target\na,b\nb,c\n",
        "Friends\nperson,colleague\na,b\nb,c\n",
        "sep=;\nsource;target\na;b\nb;c\n",
        "# source, target\na,b\n# later, more\nb,c\n",
        "source,target\na,b\nsource,target\nb,c\n",
        ",person1,person2,remark\n0,a,b,x\n1,b,c,y\n",
        "person,colleague,remark\na,b,x\nb,c,y\n",
        "| from | to |\n|---|---|\n| a | b |\n| b | c |\n",
        "```csv\na,b\nb,c\n```\n",
        "# from, to\nsource,target\na,b\nb,c\nc,#N/A\n",
        "one,other,how many\na,b,3\nb,c,4\n",
    ],
)
def test_a_table_as_people_save_it_gives_the_same_links(read, text):
    assert read(text).links == ["a-b", "b-c"]


def test_a_spreadsheet_export_keeps_its_decimal_commas(read):
    seen = read("\ufeffsource;target;weight\r\na;b;0,5\r\nb;c;1,25\r\n")

    assert (seen.links, seen.weights) == (["a-b", "b-c"], [0.5, 1.25])


def test_ids_that_look_like_numbers_stay_text(read):
    seen = read("007,7\n7,NA\n1e5,100000\n1.0,1\n9007199254740993,9007199254740992\n")

    assert (len(seen.ids), len(seen.links)) == (9, 5)


def test_incomplete_rows_are_named_by_line(read):
    seen = read("source, target\na, b\nb ,c\nc,\n,d\n\n")

    assert seen.ids == ["a", "b", "c"]
    assert [str(skipped) for skipped in seen.report.skipped] == [
        "Skipped lines 4 and 5: incomplete, with no source or no target."
    ]


def test_an_unnamed_third_column_is_used_only_when_asked(read):
    text = "# made by hand\n% two links\na\tC#\t1700000000\nC#\tb\t1700000500\n"

    seen = read(text)

    assert (seen.ids, seen.weighted, seen.clock) == (["C#", "a", "b"], False, None)
    assert "column 3" in seen.notes
    assert read(text, time=3).times == [1700000000, 1700000500]


def test_hashtags_are_ids_and_not_comments(read):
    assert read("#a,#b\n#b,c\nc,d\n").links == ["#a-#b", "#b-c", "c-d"]


def test_both_spellings_of_an_accent_are_one_node(read):
    assert read("source,target\nZo\u00eb,a\nZoe\u0308,b\n").ids == ["Zo\u00eb", "a", "b"]


def test_a_first_row_that_could_be_either_needs_an_option(read):
    text = "Ann,Bob\nCy,Dee\n"

    with pytest.raises(InputError, match=r"line 1.*--header or --no-header"):
        read(text)
    assert read(text, header=True).links == ["Cy-Dee"]
    assert read(text, header=False).links == ["Ann-Bob", "Cy-Dee"]


@pytest.mark.parametrize("text", ["user1,user2\nuser3,user4\n", "Team B,Team C\nTeam A,Team B\n"])
def test_numbered_ids_are_not_taken_for_a_header(read, text):
    assert len(read(text).links) == 2


def test_a_commented_header_stays_a_comment_with_no_header(read):
    assert read("# FromNodeId\tToNodeId\n1\t2\n", header=False).links == ["1-2"]


def test_ids_that_look_alike_are_pointed_out(see):
    assert "'ANN' and 'Ann' are two nodes" in see([("Ann", "Bob"), ("ANN", "Cy")]).notes
    assert "are two nodes" in see([("Ann Lee", "Bob"), ("Ann\u00a0Lee", "Cy")]).notes


def test_a_first_row_is_a_link_if_its_id_recurs_far_down(read):
    text = "Ann,Bob\n" + "Cy,Dee\n" * 2000 + "Bob,Cy\n"

    assert "Ann" in read(text).ids


def test_columns_are_chosen_by_name_in_any_case_or_by_number(read):
    text = "shop,who,what\nx,a,b\n"

    assert read(text, source="WHO", target="3").links == ["a-b"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "holds no links"),
        ("source,target\n", {}, "holds no links"),
        ("a\nb\n", {}, "only one column"),
        (",a,b\na,0,1\nb,1,0\n", {}, "adjacency matrix"),
        ("0 1 0\n1 0 1\n0 1 0\n", {}, "adjacency matrix"),
        ("1 2 3 4\n2 3\n3 4 5\n", {}, "adjacency list"),
        ("user,shop,item\na,b,c\n", {}, "--source and --target"),
        ("source,target\na,b\n", {"weight": "w"}, "no column 'w' for --weight"),
        ("source,target\na,b\n", {"source": 1, "target": 1}, "two different columns"),
        ("source,target\na,b\nLee, Ann,b\n", {}, "line 3: this row has 3 cells"),
        ("a b\nb c\nNew York c\n", {}, "line 3: this row has 3 cells"),
        ('source,target\n"a,b\nb,c\n"d",e\n', {}, "line 2: a quote"),
        ('source,target,weight\n"a\nb",c,1\nc,d,x\n', {}, "line 4: the weight 'x'"),
        (f"source,target\na,{'b' * 1001}\n", {}, "line 2.*limit is 1,000"),
        ("1," * 2000 + "1\n", {}, "2,001 columns"),
        ("a,b\n", {"groups": True, "directed": True}, "cannot go with --directed"),
        ("user,item\n1,2\n2,3\n", {}, "'2' is under both.*--two-mode.*--one-mode"),
        ("source,target\né,b\n".encode("cp1252"), {}, "--encoding"),
        ("source,target\na,b\n".encode("utf-16-le"), {}, "--encoding"),
        ("a,b\n", {"encoding": "klingon"}, "no encoding named 'klingon'"),
        (gzip.compress(b"a,b\n" * 99)[:-9], {}, "cannot be unpacked"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv"):
        read_network(tmp_path / "absent.csv")


def test_another_encoding_is_read_when_named(read):
    assert read("source,target\né,b\n".encode("utf-16"), encoding="utf-16").ids == ["b", "é"]


@pytest.mark.parametrize(("packer", "suffix"), [(gzip, "gz"), (bz2, "bz2"), (lzma, "xz")])
def test_a_packed_file_is_named_after_its_stem(saved, packer, suffix):
    with read_network(saved(packer.compress(b"1,2\n2,3\n"), f"it's [1].csv.{suffix}")) as tidy:
        assert (tidy.name, tidy.report.events) == ("it's [1]", 2)


def test_a_file_that_unpacks_too_far_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)

    with pytest.raises(InputError, match="unpacks to more than"):
        read(gzip.compress(b"a,b\n" * 500_000))


def test_standard_input_is_read(see, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"1 2\n"))))

    assert see("-").links == ["1-2"]


def test_gephi_type_is_direction_and_an_edge_among_arcs_runs_both_ways(read):
    seen = read("Source,Target,Type\nb,a,Directed\nb,c,Undirected\n")

    assert seen.directed
    assert [event[:3] for event in seen.events] == [
        ("b", "a", None),
        ("b", "c", None),
        ("c", "b", None),
    ]


def test_konect_gives_sides_weights_and_times(read):
    seen = read("% bip posweighted\n% 2 1 2\n1 1\t5 1700000000\n1 2\t3 1700000001\n", "out.shop_x")

    assert (seen.two_mode, seen.ids, seen.weights) == (True, ["1", "1", "2"], [5, 3])
    assert seen.clock == "calendar"


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(*[st.sampled_from("abc")] * 2, st.integers(0, 1)), min_size=1))
def test_mirror_images_merge_and_every_row_is_accounted_for(see, rows):
    counts = Counter(rows)
    expected = Counter(
        {
            (min(s, t), max(s, t), None, None, w): max(n, counts[t, s, w])
            for (s, t, w), n in counts.items()
            if s != t
        }
    )

    seen = see(rows, weight=3)

    report = seen.report
    assert Counter(seen.events) == expected
    assert report.rows == len(rows) == len(set(seen.links)) + report.repeats + report.self_loops


def test_groups_link_each_pair_once_per_group(read):
    text = "member,meeting,year\na,m,2001\nb,m,2001\nc,m,2001\nc,m,2001\na,n,2002\nb,n,2002\nd,o,\n"

    seen = read(text, groups=True)

    assert seen.ids == ["a", "b", "c", "d"]
    assert (seen.links, seen.times) == (["a-b", "a-b", "a-c", "b-c"], [2001, 2002, 2001, 2001])
    assert (len(seen.members), seen.report.repeats) == (6, 1)


def test_a_group_past_the_limit_is_refused(see):
    with pytest.raises(InputError, match="'all' has 2,001 members"):
        see([("all", n) for n in range(limits.GROUP_SIZE + 1)], groups=True)


def test_groups_that_make_too_many_pairs_together_are_refused(see, monkeypatch):
    monkeypatch.setattr(limits, "GROUP_PAIRS", 5)

    with pytest.raises(InputError, match="the groups make 6 pairs"):
        see([(group, member) for group in "gh" for member in "abc"], groups=True)


def test_an_id_may_be_as_long_as_the_limit(see):
    assert "é" * limits.ID_LENGTH in see([("a", "é" * limits.ID_LENGTH)]).ids


def test_pairs_keep_their_order_and_repeats(saved, caplog):
    path = saved("source;target;weight\nb;a;x\na;;\nb;a;y\na;a;z\n")

    assert list(read_pairs(path)) == [("b", "a"), ("b", "a"), ("a", "a")]
    assert "Skipped line 3" in caplog.text


def test_known_nodes_settle_the_first_row_of_pairs(saved):
    pairs = read_pairs(saved("Ann,Bob\nCy,Dee\n"), is_node={"Ann"}.__contains__)

    assert list(pairs) == [("Ann", "Bob"), ("Cy", "Dee")]


def test_a_first_row_of_numbered_ids_that_recur_is_a_link(saved):
    pairs = read_pairs(saved("Child1,Child2\nMum,Child1\n"))

    assert list(pairs) == [("Child1", "Child2"), ("Mum", "Child1")]


def test_an_empty_label_column_does_not_mark_a_holdout(saved):
    path = saved("Source,Target,Label\na,b,\n")

    rows = read_marked_pairs(path, header=None, encoding=None, is_node=bool)

    assert rows == [("a", "b", None)]


@pytest.mark.parametrize("separator", [",", " "])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_plain_lines_and_those_that_need_care_are_read_alike(read, monkeypatch, separator, end):
    monkeypatch.setattr(delimited, "_BLOCK", 16)
    lines = ["source,target", "a,b", "", "c,", '"d', 'e",f', "# note", "g,é", "", "h,", "i,j", " "]
    text = end.join(lines).replace(",", separator)

    for seen in read(text), read(f"{text}{end}# the end"):
        assert [" ".join(link.split()) for link in seen.links] == ["a-b", "d e-f", "g-é", "i-j"]
        assert [skipped.lines for skipped in seen.report.skipped] == [(4, 10)]
    assert "1 comment line, from line 7" in read(text).notes


def test_a_line_past_the_limit_is_refused_wherever_it_is(read, monkeypatch):
    monkeypatch.setattr(limits, "LINE_LENGTH", 300_000)

    with pytest.raises(InputError, match="line 2001: the line is longer than the limit"):
        read("1,2\n" * 2000 + f"1,2,{'3' * 300_000}\n")


def test_a_row_of_totals_under_numbered_ids_is_no_link(read):
    seen = read("source,target,weight\n1,2,5\n2,3,5\nTotal,5,10\n")

    assert seen.links == ["1-2", "2-3"]
    assert str(seen.report.skipped[0]) == "Skipped line 4: a row of totals."
    assert "Total" in read("source,target\nShell,1\nTotal,1\n").ids
