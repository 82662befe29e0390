"""Rows out to Parquet."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import duckdb

from linkpred_neo4j.reading.tidy import Tidy


def write_parquet(rows: Iterable[list[object]], fields: Sequence[str], stream: BinaryIO) -> None:
    """Write rows, giving each column the narrowest type that holds all its values."""
    kinds: list[set[type]] = [set() for _ in fields]

    def watched() -> Iterator[list[object]]:
        for row in rows:
            for seen, value in zip(kinds, row, strict=True):
                seen.add(type(value))
            yield row

    with Tidy() as tidy:
        draft = tidy.scratch_file()
        texts = ", ".join(f"c{number} VARCHAR" for number in range(len(fields)))
        tidy.db.execute(f"CREATE TABLE results ({texts})")
        try:
            tidy.add("results", watched())
            columns = [
                duckdb.SQLExpression(f"c{number}::{_sql_type(seen)}").alias(field)
                for number, (field, seen) in enumerate(zip(fields, kinds, strict=True))
            ]
            tidy.db.table("results").select(*columns).write_parquet(str(draft))
        except duckdb.IOException as error:
            raise OSError("there is no room for its draft in the temporary folder") from error
        with draft.open("rb") as written:
            shutil.copyfileobj(written, stream)


def _sql_type(seen: set[type]) -> str:
    seen = seen - {type(None)}
    for name, fitting in (
        ("BOOLEAN", bool),
        ("BIGINT", int),
        ("DOUBLE", int | float),
        ("JSON::VARCHAR[]", list | tuple),
    ):
        if seen and all(issubclass(kind, fitting) for kind in seen):
            return name
    return "VARCHAR"
