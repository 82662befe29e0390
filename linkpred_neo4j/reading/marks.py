"""The column of a test set that tells its links from its non-links."""

from linkpred_neo4j.reading import words
from linkpred_neo4j.reading.columns import Columns
from linkpred_neo4j.reading.table import Table, shown

LINKS = ("test_pos", "pos", "positive", "true", "yes", "1", "1.0")
NON_LINKS = ("test_neg", "neg", "negative", "false", "no", "0", "0.0", "-1")
_HEADINGS = ("set", "split", "label", "class", "is link", "linked", "exists", "y")


def find_marks(table: Table, columns: Columns) -> int | None:
    """Know the column by its name or, unless it is a named number, by holding both marks."""
    for column in range(len(table.columns)):
        if column in (columns.source, columns.target):
            continue
        query = f"SELECT DISTINCT lower({table.cell(column)}) AS mark FROM {table.relation}"
        found = {mark for (mark,) in table.tidy.rows(f"FROM ({query}) WHERE mark NOTNULL LIMIT 20")}
        both = found & {*LINKS} and found & {*NON_LINKS}
        worded = any(mark.endswith(("neg", "negative")) for mark in found)
        unnamed = not table.header and found <= {*LINKS, *NON_LINKS}
        headed = found and words.plain(table.name(column)) in _HEADINGS
        if headed or (both and (worded or unnamed)):
            return column
    return None


def check_marks(table: Table, column: int) -> None:
    """Refuse a mark, in the `type` column of `links`, that says neither one thing nor the other."""
    if found := table.tidy.first(
        "SELECT line, coalesce(type, '') AS mark FROM links "
        "WHERE NOT list_contains(?, lower(mark)) ORDER BY line LIMIT 1",
        [*LINKS, *NON_LINKS],
    ):
        raise table.error(
            found[0],
            f"{shown(found[1])} in column {shown(table.name(column))} marks neither a test link "
            "(test_pos or 1) nor a non-link (test_neg or 0). Keep only such rows, or remove "
            "the column if every row is a link to hide.",
        )
    table.note(f"column {shown(table.name(column))} tells the links from the non-links.")
