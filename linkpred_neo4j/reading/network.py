"""Read a whole network, or a list of pairs, from whatever holds it."""

import os
from collections.abc import Iterator
from pathlib import Path

from linkpred_neo4j.reading import links, nodes
from linkpred_neo4j.reading.columns import choose_columns, note_unused
from linkpred_neo4j.reading.files import stem
from linkpred_neo4j.reading.options import ReadOptions
from linkpred_neo4j.reading.sources import read_table
from linkpred_neo4j.reading.tidy import Tidy


def read_network(data: object, options: ReadOptions | None = None) -> Tidy:
    options = options or ReadOptions()
    tidy = Tidy()
    if isinstance(data, str | os.PathLike):
        tidy.name = stem(Path(data))
    table = read_table(tidy, data, options)
    columns = choose_columns(table, options)
    links.gather_links(table, columns)
    links.describe_links(table, columns, options)
    note_unused(table, columns)
    nodes.gather_nodes(tidy, options.groups)
    ends = table.name(columns.source), table.name(columns.target)
    for listed in options.nodes:
        nodes.describe_nodes(
            read_table(tidy, listed, options, links=False), ends, options.attributes
        )
    nodes.make_nodes(tidy, options.attributes)
    if options.groups:
        links.make_groups(table)
    else:
        links.make_events(tidy)
    (tidy.report.events,) = tidy.first("SELECT count(*) FROM events")
    return tidy
