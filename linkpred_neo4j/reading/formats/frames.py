"""Tables with typed columns: pandas, Polars, Arrow and Parquet."""

import re
import shutil
from types import SimpleNamespace
from typing import Any

import duckdb

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading.files import File
from linkpred_neo4j.reading.table import Table, check_width, text_of
from linkpred_neo4j.reading.tidy import Tidy

# Damage that reaches a column's name fails outside DuckDB's own errors.
_FAILURES = (duckdb.Error, UnicodeError, RuntimeError)


def read_pandas(tidy: Tidy, frame: Any) -> Table:
    """Read a pandas DataFrame. An index counts as columns if it has a name."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names = [str(name) for name in frame.columns]
    frame = frame.set_axis([f"c{number}" for number in range(len(names))], axis=1)
    for name, kind in frame.dtypes.items():
        # DuckDB would guess the type of Python objects from a sample of them.
        if kind.kind not in "iufbM":
            frame[name] = frame[name].astype(object).map(text_of).astype(object)
    return _read_typed(tidy, "the table", frame, names)


def read_arrow(tidy: Tidy, table: Any) -> Table:
    """Read anything that offers an Arrow stream, which needs no PyArrow."""
    stream = SimpleNamespace(__arrow_c_stream__=table.__arrow_c_stream__)
    return _read_typed(tidy, "the table", stream)


def read_parquet(tidy: Tidy, file: File) -> Table:
    """Read a Parquet file."""
    # DuckDB takes a path for a pattern or an address, so it sees only a name of ours.
    copy = shutil.copyfile(file.path, tidy.scratch_file())
    try:
        relation = tidy.db.read_parquet(str(copy), hive_partitioning=False)
    except _FAILURES as error:
        raise _unreadable(file.label, error) from error
    return _read_typed(tidy, file.label, relation)


def _read_typed(tidy: Tidy, label: str, source: object, names: list[str] | None = None) -> Table:
    view, relation = tidy.scratch_name(), tidy.scratch_name()
    try:
        tidy.db.register(view, source)
        described = tidy.db.execute(f"DESCRIBE {view}").fetchall()
        check_width(label, len(described))
        names = names or [column[0] for column in described]
        aliases = [f"c{number}" for number in range(len(names))]
        tidy.db.execute(
            f"CREATE TABLE {relation} AS SELECT row_number() OVER () AS line, * "
            f"FROM {view} AS source({', '.join(aliases)})"
        )
        tidy.db.unregister(view)
    except _FAILURES as error:
        raise _unreadable(label, error) from error
    columns = [_as_text(alias, column[1]) for alias, column in zip(aliases, described, strict=True)]
    numbered = all(re.fullmatch(r"(column_?)?\d+", name) for name in names)
    return Table(tidy, label, relation, columns, "row", None if numbered else names)


def _as_text(column: str, kind: str) -> str:
    if re.fullmatch(r"FLOAT|DOUBLE|DECIMAL\(.*\)", kind):
        # A column of codes turns into floats as soon as it has a gap.
        return rf"regexp_replace({column}::VARCHAR, '\.0+$|^-?nan$', '')"
    if kind == "TIMESTAMP WITH TIME ZONE":
        return f"make_timestamp(epoch_us({column}))::VARCHAR"
    if kind == "BLOB":
        return f"coalesce(try(decode({column})), hex({column}))"
    return f"{column}::VARCHAR"


def _unreadable(label: str, error: Exception) -> InputError:
    reason = str(error).partition("\n")[0]
    return InputError(f"Cannot read {label} ({reason}). Save it again, or as CSV.")
