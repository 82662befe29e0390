"""Read a whole network, or a list of pairs, from whatever holds it."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import duckdb

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import note, progress
from linkpred_neo4j.reading import links, lossless, marks, nodes
from linkpred_neo4j.reading.columns import choose_columns, note_unused
from linkpred_neo4j.reading.files import File, stem
from linkpred_neo4j.reading.headers import settle_link_header
from linkpred_neo4j.reading.options import ReadOptions
from linkpred_neo4j.reading.sources import opened, read_table
from linkpred_neo4j.reading.tidy import TABLES, Tidy, no_room


def read_network(data: object, options: ReadOptions | None = None) -> Tidy:
    """Read and check all of a network. The caller closes the result.

    `data` is a path, "-" for standard input, a pandas, Polars or Arrow table, a NetworkX graph,
    or an iterable of pairs.

    Example:
        >>> with read_network([("Ann", "Bob"), ("Bob", "Ann"), ("Bob", "Cy")]) as tidy:
        ...     tidy.report.rows, tidy.report.events
        (3, 2)
    """
    options = options or ReadOptions()
    with _reading() as tidy, progress("Reading"):
        source = opened(tidy, data, options.encoding)
        if isinstance(data, str | os.PathLike):
            tidy.name = stem(Path(data).expanduser())
        if isinstance(source, File) and re.match(lossless.START, source.start(40)):
            lossless.read_lossless(tidy, source, options)
        else:
            _tidy_up(tidy, source, options)
    return tidy


def read_pairs(
    data: object,
    *,
    header: bool | None = None,
    encoding: str | None = None,
    is_node: Callable[[str], bool] | None = None,
) -> Iterator[tuple[str, str]]:
    """Check all the pairs in `data`, then yield them in order, repeats included.

    Where a first row could be a header or a pair, `is_node` settles it.
    """
    tidy = _gather_pairs(data, header, encoding, is_node, marked=False)

    def pairs() -> Iterator[tuple[str, str]]:
        with tidy:
            yield from tidy.rows("SELECT source, target FROM links")

    return pairs()


def read_marked_pairs(
    data: object, *, header: bool | None, encoding: str | None, is_node: Callable[[str], bool]
) -> list[tuple[str, str, bool | None]]:
    """Read pairs, each with whether it is a link, if a column such as `label` says."""
    with _gather_pairs(data, header, encoding, is_node, marked=True) as tidy:
        query = "SELECT source, target, list_contains(?, lower(type)) FROM links"
        return list(tidy.rows(query, marks.LINKS))


def _gather_pairs(
    data: object,
    header: bool | None,
    encoding: str | None,
    is_node: Callable[[str], bool] | None,
    *,
    marked: bool,
) -> Tidy:
    options = ReadOptions(header=header, weight="none", time="none", type="none")
    with _reading() as tidy:
        table = read_table(tidy, opened(tidy, data, encoding), options)
        settle_link_header(table, header, is_node=is_node)
        columns = choose_columns(table, options)
        columns.type = marks.find_marks(table, columns) if marked else None
        links.gather_links(table, columns)
        if columns.type is not None:
            marks.check_marks(table, columns.type)
        note_unused(table, columns, advise=False)
    for message in (*tidy.report.notes, *(f"{table.label}: {s}" for s in tidy.report.skipped)):
        note(message)
    return tidy


def _tidy_up(tidy: Tidy, source: object, options: ReadOptions) -> None:
    table = read_table(tidy, source, options)
    columns = choose_columns(table, options)
    links.gather_links(table, columns)
    note_unused(table, columns)
    if table.stored:
        tidy.db.execute(f"DROP TABLE {table.stored}")
    links.describe_links(table, columns, options)

    nodes.gather_nodes(table, options.groups)
    ends = table.name(columns.source), table.name(columns.target)
    for data in options.nodes:
        listed = opened(tidy, data, options.encoding)
        node_table = read_table(
            tidy, listed, replace(options, header=None, sheet=None), links=False
        )
        nodes.describe_nodes(node_table, ends, options.attributes)
    if options.two_mode is None and not options.groups:
        links.check_one_kind(table, ends)
    nodes.make_nodes(tidy, options.attributes)
    nodes.note_look_alikes(table)

    if options.groups:
        links.make_groups(table)
    else:
        links.make_events(tidy)
    (tidy.report.events,) = tidy.first("SELECT count(*) FROM events")
    for name, kind in list(
        tidy.rows("SELECT table_name, table_type FROM information_schema.tables")
    ):
        if name not in TABLES:
            tidy.db.execute(f"DROP {'VIEW' if kind == 'VIEW' else 'TABLE'} {name}")


@contextmanager
def _reading() -> Iterator[Tidy]:
    """Give empty tables, which are closed only if reading fails."""
    tidy = Tidy()
    try:
        yield tidy
    except BaseException as error:
        tidy.__exit__(type(error), error, None)
        if isinstance(error, OSError) and error.filename:
            raise InputError(
                f"Cannot read {str(error.filename)!r}: {error.strerror}. Check the path."
            ) from error
        if isinstance(error, OSError):
            raise no_room(error) from error
        if isinstance(error, duckdb.DataError | UnicodeError):
            raise InputError(
                "The input holds text that is not valid Unicode. Correct it, or save it again."
            ) from error
        raise
