"""Spark DataFrames, which pass through the driver one partition at a time."""

import math
from datetime import UTC, datetime
from typing import Any

from linkpred_neo4j.reading.table import Table, check_width, table_of_rows, text_of
from linkpred_neo4j.reading.tidy import Tidy

PARTITION_ROWS = 250_000


def read_spark(tidy: Tidy, frame: Any) -> Table:
    """Copy the rows into a table that spills to disk."""
    from pyspark.sql.functions import spark_partition_id
    from pyspark.sql.types import TimestampType

    check_width("the table", len(frame.columns))
    sizes = [size for _, size in frame.groupBy(spark_partition_id()).count().collect()]
    if max(sizes, default=0) > PARTITION_ROWS:
        frame = frame.repartition(math.ceil(sum(sizes) / PARTITION_ROWS))
    zoned = [isinstance(field.dataType, TimestampType) for field in frame.schema]
    rows = (
        [
            text_of(_in_utc(cell) if cell and local else cell)
            for cell, local in zip(row, zoned, strict=True)
        ]
        for row in frame.toLocalIterator()
    )
    table = table_of_rows(tidy, "the table", enumerate(rows, 1), "row")
    table.header = frame.columns
    return table


def _in_utc(time: datetime) -> datetime:
    """PySpark gives an instant as this machine's local time, with no zone."""
    return time.astimezone(UTC).replace(tzinfo=None)
