"""Which column of a table of links holds what."""

from dataclasses import dataclass

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.reading import words
from linkpred_neo4j.reading.headers import is_numeric, settle_link_header
from linkpred_neo4j.reading.options import Column, ReadOptions
from linkpred_neo4j.reading.table import SAMPLE, Table, shown


@dataclass
class Columns:
    """Column numbers, from 0."""

    source: int
    target: int
    weight: int | None = None
    time: int | None = None
    type: int | None = None


def choose_columns(table: Table, options: ReadOptions) -> Columns:
    """Settle the header, then take each column from its option or else from its name."""
    given: dict[str, Column] = {
        role: choice
        for role in ("source", "target", *words.ROLES)
        if (choice := getattr(options, role)) is not None
    }
    left_out = {role for role in words.ROLES if str(given.get(role, 0)).casefold() in ("none", "")}
    given = {role: choice for role, choice in given.items() if role not in left_out}
    if table.may_have_header and "source" not in given:
        _refuse_adjacency(table)
    settle_link_header(table, options.header, [str(choice) for choice in given.values()])
    if len(table.columns) < 2:
        problem = "has only one column" if table.sample else "holds no links"
        raise InputError(
            f"{table.label} {problem}. A link is a row with two ids, such as Ann,Bob, "
            "parted by a comma, semicolon, tab or space."
        )
    chosen = {role: _find(table, role, choice) for role, choice in given.items()}
    if table.vertices:
        chosen |= {"source": 0, "target": 1}
    names = [words.plain(name) for name in table.header or ()]
    if table.direction is None:
        table.direction = _gephi_direction(table, names)
    if chosen.get("type") == table.direction:
        chosen.pop("type", None)
    for role, headings in words.ROLES.items():
        if table.vertices and role == "weight":
            headings += ("value",)  # GML's word for it
        taken = {*chosen.values(), table.direction}
        found = [n for heading in headings for n, name in enumerate(names) if name == heading]
        found = [column for column in found if column not in taken]
        # In a table of two columns, a date or a type is one of the ends.
        if found and role not in {*chosen, *left_out} and (len(names) > 2 or role == "weight"):
            chosen[role] = found[0]
    chosen |= _ends(table, chosen, options.groups)
    if chosen["source"] == chosen["target"]:
        raise InputError(
            f"{table.label}: the source and the target are both column "
            f"{shown(table.name(chosen['source']))}. Give two different columns."
        )
    return Columns(**chosen)


def note_unused(table: Table, columns: Columns, *, advise: bool = True) -> None:
    """Say which columns were not used, and how they could be."""
    used = {*vars(columns).values(), table.direction}
    unused = [n for n in _filled(table) if n not in used and not _is_arrow(table, n)]
    free = [f"--{role}" for role in words.ROLES if getattr(columns, role) is None]
    if unused:
        advice = f" To use one, give it to {' or '.join(free)}." if free and advise else ""
        table.note(f"did not use column {_listed(table, unused)}.{advice}")


def _listed(table: Table, columns: list[int]) -> str:
    names = [table.name(column) for column in columns[:20]]
    listed = ", ".join(name if name.isdigit() else shown(name) for name in names)
    return listed if len(columns) <= 20 else f"{listed}, ..."


def _filled(table: Table) -> list[int]:
    return [n for n in range(len(table.columns)) if any(row[n] for _, row in table.sample)]


def _find(table: Table, role: str, choice: Column) -> int:
    wanted = str(choice).strip()
    if isinstance(choice, str):
        for spell in (str, str.casefold, words.plain):
            found = [n for n, name in enumerate(table.header or ()) if spell(name) == spell(wanted)]
            if found and spell(wanted):
                return found[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(table.columns):
        return int(wanted) - 1
    raise InputError(
        f"{table.label} has no column {shown(wanted)} for --{role}. "
        f"Choose from {_listed(table, list(range(len(table.columns))))}"
        f"{', by name or by number from 1' if table.header else ''}."
    )


def _gephi_direction(table: Table, names: list[str]) -> int | None:
    """Gephi's Type column says Directed or Undirected, and is not a kind of link."""
    for column, name in enumerate(names):
        if name == "type":
            values = {row[column].casefold() for _, row in table.sample} - {""}
            if values and values <= {"directed", "undirected", "mutual", "mixed"}:
                return column
    return None


def _ends(table: Table, chosen: dict[str, int], groups: bool) -> dict[str, int]:
    """Choose the ends that no option named."""
    missing = [end for end in ("source", "target") if end not in chosen]
    taken = {*chosen.values(), table.direction}
    free = [column for column in range(len(table.columns)) if column not in taken]
    named = [n for n in words.named_ends(table.header or ()) or () if n in free]
    if len(named) == len(missing):
        return dict(zip(missing, named, strict=True))
    if not table.header:
        free = [column for column in free if not _is_arrow(table, column)][: len(missing)]
    for keeps in (_is_named, _is_no_measure, _is_text):
        kept = [column for column in free if keeps(table, column)]
        # A numeric column before the text ones could well be an id.
        if len(free) > len(missing) <= len(kept) and (keeps is not _is_text or kept[0] == free[0]):
            free = kept
    if [n for n in free if words.is_known(table.name(n))] == free[:2] and len(missing) == 2:
        free = free[:2]
    if missing and len(free) != len(missing):
        raise InputError(
            f"{table.label}: which columns hold the two ends of a link? Choose from "
            f"{_listed(table, list(range(len(table.columns))))} with --source and --target."
        )
    if len(missing) == 2:
        free.sort(key=lambda column: _rank_as_source(table.name(column), groups))
    return dict(zip(missing, free, strict=False))


def _refuse_adjacency(table: Table) -> None:
    """Read as a link to a row, a matrix or lists of neighbours would give another network."""
    rows, width = [cells for _, cells in table.sample], len(table.columns)
    if min(len(rows), width) < 3:
        return
    labels = [cells[0] for cells in rows[1:width]]
    square = len(rows) == min(width, SAMPLE)
    bits = all(set(cells[:3]) <= {"0", "1", "0.0", "1.0"} for cells in rows)
    inside = all(is_numeric(cell or "0") for cells in rows[1:] for cell in cells[1:])
    matrix = square and (bits or (inside and labels == list(rows[0][1 : len(rows)])))
    ragged = len({sum(map(bool, cells)) for cells in rows} - {1}) > 2
    if matrix or (ragged and all(is_numeric(cell or "0") for cells in rows for cell in cells)):
        raise InputError(
            f"{table.label} looks like an adjacency {'matrix' if matrix else 'list'}. Save it "
            "with one link to a row. If it has that already, give --source and --target."
        )


def _is_arrow(table: Table, column: int) -> bool:
    """Tell whether a column only joins the two ends, as in Ann -> Bob."""
    return all(row[column] in ("-", "--", "–", "->", "<->", "→") for _, row in table.sample)


def _rank_as_source(name: str, groups: bool) -> int:
    said = set(words.plain(name).split())
    return ("target" in said) - bool(said & (words.GROUPS if groups else {"source"}))


def _is_named(table: Table, column: int) -> bool:
    return bool(table.header and words.plain(table.header[column]) not in ("", "unnamed 0"))


def _is_no_measure(table: Table, column: int) -> bool:
    measures = words.MEASURES.union(*words.ROLES.values())
    return words.plain(table.name(column)) not in measures


def _is_text(table: Table, column: int) -> bool:
    return any(row[column] and not is_numeric(row[column]) for _, row in table.sample)
