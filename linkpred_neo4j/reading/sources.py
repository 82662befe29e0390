"""Choose the reader for a file or an object."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from linkpred_neo4j.reading.delimited import read_delimited
from linkpred_neo4j.reading.files import open_file
from linkpred_neo4j.reading.options import ReadOptions
from linkpred_neo4j.reading.table import Table, table_of_rows, text_of
from linkpred_neo4j.reading.tidy import Tidy


def read_table(tidy: Tidy, data: object, options: ReadOptions, *, links: bool = True) -> Table:
    if isinstance(data, str | os.PathLike):
        return read_delimited(tidy, open_file(tidy, Path(data), options.encoding), links=links)
    rows = ((n, [text_of(value) for value in row]) for n, row in enumerate(data, 1))
    return table_of_rows(tidy, "the data", rows, "row")
