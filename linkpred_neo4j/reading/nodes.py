"""The tidy `nodes` and `features`, from the links, a graph's vertices and node files."""

from collections.abc import Sequence

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading import words
from linkpred_neo4j.reading.headers import Cells, is_numeric, settle_header
from linkpred_neo4j.reading.links import SPREADSHEET_ERRORS
from linkpred_neo4j.reading.table import Row, Table, cleaned, shown
from linkpred_neo4j.reading.tidy import Tidy


def gather_nodes(table: Table, groups: bool) -> None:
    """Make `linked`, the ends of the links, and `described`, for what is said of nodes."""
    tidy = table.tidy
    sources = "SELECT 0 AS side, source AS id FROM links WHERE NOT ?"
    targets = f"SELECT {int(tidy.two_mode)}, target FROM links"
    tidy.db.execute(f"CREATE TABLE linked AS {sources} UNION {targets}", [groups])
    tidy.db.execute(
        "CREATE TABLE described (side TINYINT, id VARCHAR, name VARCHAR, properties VARCHAR)"
    )
    if table.vertices:
        # With groups, the first side of the graph is the groups, and they are not nodes.
        side = f"side - {int(groups)}"
        tidy.db.execute(
            f"INSERT INTO described SELECT {side}, id, name, properties FROM {table.vertices} "
            f"WHERE {side} >= 0; INSERT INTO linked "
            "SELECT side, id FROM described ANTI JOIN linked USING (side, id)"
        )


def describe_nodes(table: Table, ends: tuple[str, str], attributes: Sequence[str]) -> None:
    """Add a node file to `described`. `ends` are the headers of the two columns of the links."""
    tidy = table.tidy
    headings = [words.plain(end) for end in ends if not end.isdigit()]
    _settle_header(table, [*words.NODE_IDS, *headings])
    if not table.sample:
        raise InputError(f"{table.label} holds no nodes. Check that it is the right file.")
    names = {n: words.plain(table.name(n)) for n in range(len(table.columns))}
    key = _id_column(table, names, headings)
    as_attribute = {words.plain(attribute) for attribute in attributes}
    others = [n for n in names if n != key and not table.name(n).endswith(":IGNORE")]
    captions = [
        column
        for heading in words.NODE_NAMES
        for column in others
        if names[column] == heading and heading not in as_attribute
        if table.name(column) != ":LABEL"
    ]
    name = captions[0] if captions else None
    kept = {words.property_name(table.name(n)): n for n in reversed(others) if n != name}
    pairs = ", ".join(f"?, {table.cell(column)}" for column in reversed(kept.values()))
    tidy.db.execute(
        f"""
        CREATE OR REPLACE TABLE listed AS
        SELECT line, {table.cell(key)} AS id, {table.cell(name)} AS name,
            nullif(json_merge_patch('{{}}', json_object({pairs}))::VARCHAR, '{{}}') AS properties
        FROM {table.relation}
        """,
        list(reversed(kept)),
    )
    table.check_length("listed", "id")
    table.skip("listed WHERE id IS NULL AND coalesce(name, properties) IS NOT NULL", "no id")
    table.drop_totals("listed", "id", "id NOT IN (SELECT id FROM linked)")
    for skipped in table.skipped:
        table.note(f"s{str(skipped)[1:]}")
    side = _side(table, key, ends) if tidy.two_mode else "0"
    tidy.db.execute(
        f"INSERT INTO described SELECT {side}, id, name, properties FROM listed "
        "WHERE id IS NOT NULL ORDER BY line"
    )


def make_nodes(tidy: Tidy, attributes: Sequence[str]) -> None:
    """Fill `nodes` and `features`. Where a node is described twice, the first value counts."""
    if not tidy.first("FROM described LIMIT 1"):
        nodes = "(SELECT side, id, NULL AS name, NULL AS properties FROM linked)"
    else:
        nodes = """(
            WITH counted AS (SELECT side, id, count(*) AS n FROM described GROUP BY ALL)
            SELECT side, id, NULL AS name, NULL AS properties
            FROM linked ANTI JOIN counted USING (side, id)
            UNION ALL
            SELECT side, id, name, properties FROM described JOIN counted USING (side, id)
            WHERE n = 1
            UNION ALL
            SELECT side, id, arg_min(name, described.rowid), nullif(list_reduce(
                list(coalesce(properties, '{}') ORDER BY described.rowid DESC),
                lambda later, earlier: json_merge_patch(later, earlier)::VARCHAR
            ), '{}')
            FROM described JOIN counted USING (side, id) WHERE n > 1 GROUP BY side, id
        )"""
    tidy.db.execute(
        f"INSERT INTO nodes SELECT row_number() OVER (ORDER BY side, id) - 1, * FROM {nodes}"
    )
    tidy.attributes = _property_names(tidy, attributes)
    for attribute in tidy.attributes:
        value = "(described.properties::JSON::MAP(VARCHAR, VARCHAR))[$1]"
        tidy.db.execute(
            f"INSERT INTO features SELECT DISTINCT key, $1, {cleaned('value')} FROM ("
            f"SELECT key, {value} AS value FROM described JOIN nodes USING (side, id)"
            f") WHERE value NOT IN {SPREADSHEET_ERRORS}",
            [attribute],
        )


def note_look_alikes(table: Table) -> None:
    """Point out ids that may be one node typed in two ways, such as Ann and ANN, or 1 and 1.0."""
    folded = r"regexp_replace(replace(lower(id), chr(160), ' '), '\.0*$', '')"
    count, first, second = table.tidy.first(
        "SELECT count(*), min(first), arg_min(second, first) FROM ("
        "SELECT min(id) AS first, max(id) AS second FROM nodes SEMI JOIN ("
        f"SELECT side, {folded} AS alike FROM nodes GROUP BY ALL HAVING count(*) > 1"
        f") AS shared ON shared.side = nodes.side AND alike = {folded} GROUP BY side, {folded})"
    )
    if count:
        table.note(
            f"ids count exactly as written, so {shown(first)} and {shown(second)} are two nodes"
            f"{f', and {count - 1:,} more are as alike' if count > 1 else ''}."
        )


def _property_names(tidy: Tidy, attributes: Sequence[str]) -> tuple[str, ...]:
    """Spell each attribute as the data does."""
    if not attributes:
        return ()
    query = "SELECT DISTINCT unnest(json_keys(properties)) FROM described ORDER BY 1"
    known = [name for (name,) in tidy.rows(query)]
    spelled = []
    for attribute in attributes:
        found = [
            name
            for spell in (str, str.casefold, words.plain)
            for name in known
            if spell(name) == spell(attribute)
        ]
        if not found:
            choices = f"Choose from {', '.join(map(shown, known[:30]))}."
            raise InputError(
                f"No node has a value for the attribute {shown(attribute)}. "
                + (choices if known else "Give a file with that column to --nodes.")
            )
        spelled.append(found[0])
    return tuple(dict.fromkeys(spelled))


def _settle_header(table: Table, id_headings: list[str]) -> None:
    def is_linked(cell: str) -> bool:
        return bool(table.tidy.first("FROM linked WHERE id = ?", cell))

    def is_plainly_header(cells: Cells) -> bool:
        headed = any(words.plain(cell) in id_headings for cell in cells)
        return headed and not is_linked(cells[0])

    def has_header(first: Row) -> bool:
        line, cells = first
        if any(words.plain(cell) in id_headings for cell in cells):
            return True
        if is_numeric(cells[0]) or is_linked(cells[0]):
            return False
        if sum(map(bool, cells)) > 1 or words.is_known(cells[0]):
            return True
        raise table.error(
            line, f"{shown(cells[0])} could be a header or a node. Head the column 'id'."
        )

    settle_header(table, is_plainly_header, has_header)


def _id_column(table: Table, names: dict[int, str], headings: list[str]) -> int:
    """Take the column headed as an id, unless only another one holds the ids of the links."""

    def matches(column: int) -> int:
        ids = f"SELECT {table.cell(column)} FROM {table.relation}"
        return int(table.tidy.first(f"SELECT count(*) FROM linked WHERE id IN ({ids})")[0])

    specific = [heading for heading in headings if heading not in ("source", "target")]
    named = [n for heading in (*specific, *words.NODE_IDS) for n in names if names[n] == heading]
    for column in named:
        if matches(column):
            return column
    counts = {column: matches(column) for column in list(names)[:30]}
    best = max(counts, key=lambda column: counts[column])
    if not counts[best]:
        best = named[0] if named else 0
        table.note(f"no id in column {shown(table.name(best))} has a link.")
    elif named:
        # A column of codes can share a few numbers with the links by chance.
        if 2 * counts[best] < table.tidy.first("SELECT count(*) FROM linked")[0]:
            table.note(f"no id in column {shown(table.name(named[0]))} has a link.")
            return named[0]
        table.note(f"the links use the ids in column {shown(table.name(best))}.")
    return best


def _side(table: Table, key: int, ends: tuple[str, str]) -> str:
    """Give the SQL for the side of a two-mode network that each `listed` node is on."""
    heading = table.name(key)
    for spell in (words.id_space, lambda name: words.plain(name).removesuffix(" id")):
        sides = [side for side, end in enumerate(ends) if spell(end) == spell(heading)]
        if len(sides) == 1 and spell(heading) and not heading.isdigit():
            return str(sides[0])
    sources, targets, either, everyone = table.tidy.first(
        """
        SELECT count(*) FILTER (source), count(*) FILTER (target),
            count(*) FILTER (source OR target), count(*)
        FROM (
            SELECT id IN (SELECT id FROM linked WHERE side = 0) AS source,
                id IN (SELECT id FROM linked WHERE side = 1) AS target
            FROM listed WHERE id IS NOT NULL
        )
        """
    )
    if sources != targets and either in (sources, targets):
        return str(int(targets > sources))
    if sources + targets == either == everyone:
        return "(id IN (SELECT id FROM linked WHERE side = 1))::TINYINT"
    names = ("source", "target") if ends[0].isdigit() else ends
    raise InputError(
        f"{table.label}: its ids do not show which side of the two-mode network they are on. "
        f"Give each side a file of its own, and head the id column {shown(names[0])} or "
        f"{shown(names[1])}."
    )
