"""From a table of links to the tidy `events` and `members`."""

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.feedback import counted
from linkpred_neo4j.reading import limits, values, words
from linkpred_neo4j.reading.columns import Columns
from linkpred_neo4j.reading.headers import is_numeric
from linkpred_neo4j.reading.options import ReadOptions
from linkpred_neo4j.reading.table import Table, cleaned, shown
from linkpred_neo4j.reading.tidy import Tidy

_ENDS = ("source", "target")
# What a spreadsheet leaves where a formula failed. As an id or an attribute, it would be a hub.
SPREADSHEET_ERRORS = "('#N/A', '#REF!', '#VALUE!', '#NAME?', '#DIV/0!', '#NUM!', '#NULL!')"


def gather_links(table: Table, columns: Columns) -> None:
    """Make `links`, the chosen columns of the complete rows as text, and account for the rest."""
    tidy = table.tidy
    cells = {**vars(columns), "direction": table.direction}
    selected = ", ".join(f"{table.cell(column)} AS {role}" for role, column in cells.items())
    tidy.db.execute(f"CREATE TABLE links AS SELECT line, {selected} FROM {table.relation}")
    # Few ids sort before '$', and DuckDB skips whole blocks of rows in which none does.
    missing = (f"{end} IS NULL OR ({end} < '$' AND {end} IN {SPREADSHEET_ERRORS})" for end in _ENDS)
    incomplete = f"links WHERE {' OR '.join(missing)}"
    if tidy.first(f"FROM {incomplete} LIMIT 1"):
        anything = cleaned(f"concat({', '.join(table.columns)})")
        table.skip(
            f"{table.relation} WHERE line IN (SELECT line FROM {incomplete}) "
            f"AND {anything} IS NOT NULL",
            "incomplete, with no source or no target",
        )
        tidy.db.execute(f"DELETE FROM {incomplete}")
    # Among names, Total could be a node. Under a column of numbers, it heads their sums.
    sources = [cells[columns.source] for _, cells in table.sample[:-1]]
    if sources and not table.vertices and all(map(is_numeric, filter(None, sources))):
        table.drop_totals("links", "source")
    for role in (*_ENDS, "type"):
        table.check_length("links", role)
    (complete,) = tidy.first("SELECT count(*) FROM links")
    tidy.report.skipped += table.skipped
    tidy.report.rows = complete + sum(skipped.count for skipped in table.skipped)
    if not complete and not table.vertices:
        raise InputError(
            f"{table.label} holds no links: no row has both a source and a target. "
            "Check that it is the right file."
        )


def describe_links(table: Table, columns: Columns, options: ReadOptions) -> None:
    """Settle direction, sides, weights and times, and make `typed`: the links with numbers."""
    tidy = table.tidy
    weight = values.weights(table, options)
    heading = "" if columns.time is None else table.name(columns.time)
    time, tidy.clock = values.times(table, heading, options) or (None, None)
    tidy.weighted = weight is not None
    for role, sql, outcome in (("weight", weight, "weigh 1"), ("time", time, "have no time")):
        if sql and not table.vertices:
            count, line = tidy.first(f"SELECT count(*), min(line) FROM links WHERE {role} IS NULL")
            if count:
                table.note(
                    f"{counted(count, 'row')} with an empty {role} {outcome}, "
                    f"from {table.unit} {line}."
                )

    ends = table.name(columns.source), table.name(columns.target)
    spaces = {words.id_space(name) for name in ends}
    says_directed = table.directed or ":START_ID" in ends[0]
    arcs, edges = tidy.first(
        "SELECT count(*) FILTER (lower(direction) = 'directed'), "
        "count(*) FILTER (lower(direction) IN ('undirected', 'mutual')) FROM links"
    )
    says_directed = bool(arcs) if arcs or edges else says_directed
    if not options.groups:
        tidy.directed = says_directed if options.directed is None else options.directed
        tidy.two_mode = bool(options.two_mode or table.two_mode or len(spaces) == 2)
    # Among arcs, an edge runs both ways.
    mixed = tidy.directed and not tidy.two_mode and arcs and edges
    both_ways = "coalesce(lower(direction) != 'directed', false)" if mixed else "false"
    tidy.db.execute(
        f"""
        CREATE VIEW typed AS
        SELECT source, target, type, ({time or "NULL"})::DOUBLE AS time,
            coalesce({weight or "NULL"}, 1)::DOUBLE + 0 AS weight, {both_ways} AS both_ways
        FROM links
        """
    )


def make_events(tidy: Tidy) -> None:
    """Fill `events` from `typed`, once `nodes` is filled."""
    db, report = tidy.db, tidy.report
    db.execute(
        f"""
        CREATE TABLE keyed AS
        SELECT s.key AS source, t.key AS target, type, time, weight, both_ways
        FROM typed
        JOIN nodes s ON s.id = typed.source AND s.side = 0
        JOIN nodes t ON t.id = typed.target AND t.side = {int(tidy.two_mode)}
        """
    )
    db.execute("DROP TABLE links")
    ordered = tidy.directed or tidy.two_mode
    pair = "source, target" if ordered else "least(source, target), greatest(source, target)"
    rows, report.self_loops = tidy.first(
        "SELECT count(*), count(*) FILTER (source = target) FROM keyed"
    )
    (links,) = tidy.first(
        f"SELECT count(*) FROM (SELECT DISTINCT {pair} FROM keyed WHERE source != target)"
    )
    report.repeats = rows - report.self_loops - links
    if ordered or not report.repeats:
        db.execute(
            f"""
            INSERT INTO events
            SELECT {pair}, type, time, weight FROM keyed WHERE source != target
            UNION ALL
            SELECT target, source, type, time, weight FROM keyed
            WHERE source != target AND both_ways
            """
        )
    else:
        db.execute(
            f"""
            INSERT INTO events
            SELECT * EXCLUDE (copies, copy) FROM (
                SELECT *, unnest(range(copies)) AS copy FROM (
                    SELECT {pair}, type, time, weight, greatest(
                        count(*) FILTER (source < target), count(*) FILTER (source > target)
                    ) AS copies
                    FROM keyed WHERE source != target GROUP BY ALL
                )
            )
            """
        )
    db.execute("DROP TABLE keyed")


def check_one_kind(table: Table, ends: tuple[str, str]) -> None:
    """Where the headers name things of two kinds, never take user 1 for item 1 unasked."""
    source, target = (set(words.plain(end).split()) for end in ends)
    things = words.GROUPS | words.ITEMS
    if table.tidy.two_mode or source & things == target & things:
        return
    both = " and ".join(map(shown, ends))
    advice = "If they are two kinds, give --two-mode or --groups"
    if source & words.KINDS and target & words.KINDS:
        shared = "SELECT source FROM typed INTERSECT SELECT target FROM typed ORDER BY ALL LIMIT 1"
        if found := table.tidy.first(shared):
            raise InputError(
                f"{table.label}: the id {shown(found[0])} is under both {both}. "
                f"{advice}; if it is one node, give --one-mode."
            )
    table.note(f"read {both} as nodes of one kind. {advice}.")


def make_groups(table: Table) -> None:
    """Fill `members` from `typed`, and `events` with each pair of each group."""
    tidy = table.tidy
    tidy.db.execute(
        """
        CREATE TABLE joined AS
        SELECT source AS group_id, key AS node,
            min(time) AS time, max(weight) AS weight, min(type) AS type
        FROM typed JOIN nodes ON id = target GROUP BY ALL
        """
    )
    largest, size, pairs, memberships = tidy.first(
        "SELECT arg_max(group_id, size), max(size), sum(size * (size - 1) // 2), sum(size) "
        "FROM (SELECT group_id, count(*) AS size FROM joined GROUP BY ALL)"
    )
    if size is None:
        raise InputError(f"{table.label} holds no groups. Check that it is the right file.")
    if size > limits.GROUP_SIZE:
        raise InputError(
            f"{table.label}: the group {shown(largest)} has {size:,} members, and the limit is "
            f"{limits.GROUP_SIZE:,}. Leave it out, or give --two-mode in place of --groups."
        )
    if pairs > limits.GROUP_PAIRS:
        raise InputError(
            f"{table.label}: the groups make {pairs:,} pairs, and the limit is "
            f"{limits.GROUP_PAIRS:,}. Give --two-mode in place of --groups."
        )
    tidy.report.repeats = tidy.first("SELECT count(*) FROM links")[0] - memberships
    tidy.db.execute(
        """
        INSERT INTO members SELECT group_id, node, time FROM joined;
        INSERT INTO events
        SELECT a.node, b.node, least(a.type, b.type), greatest(a.time, b.time),
            least(a.weight, b.weight)
        FROM joined a JOIN joined b ON a.group_id = b.group_id AND a.node < b.node;
        DROP TABLE joined;
        DROP TABLE links
        """
    )
