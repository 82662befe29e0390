"""Matrix Market. SciPy's reader doubles symmetric entries and keeps no line numbers."""

from collections.abc import Iterator

from linkpred_neo4j.reading.files import File
from linkpred_neo4j.reading.formats.graph import Graph
from linkpred_neo4j.reading.table import shown

_BANNER = {
    *("matrixmarket", "matrix", "coordinate", "array", "real", "double", "integer"),
    *("unsigned-integer", "pattern", "general", "symmetric", "hermitian"),
}


def read_matrix_market(graph: Graph, file: File, two_mode: bool) -> None:
    """Read a square matrix as one-mode, unless `two_mode`, and any other as two-mode."""
    lines = ((line, text.split()) for line, text in file.lines() if text.strip())
    line, banner = next(lines)
    words = {word.lower() for word in banner}
    if unknown := [word for word in banner[1:] if word.lower() not in _BANNER]:
        raise file.error(
            line,
            f"a matrix that is {shown(unknown[0])} is not a network. "
            "Give a general or symmetric one of real weights.",
        )
    symmetric, dense = bool(words & {"symmetric", "hermitian"}), "array" in words
    lines = (numbered for numbered in lines if not numbered[1][0].startswith("%"))
    line, sizes = next(lines, (line, []))
    if len(sizes) != 3 - dense or not all(size.isdecimal() and len(size) < 19 for size in sizes):
        raise file.error(line, "the numbers of rows, columns and entries belong here. Add them.")
    rows, columns = int(sizes[0]), int(sizes[1])
    if symmetric and (rows != columns or two_mode):
        raise file.error(line, "a symmetric matrix cannot be two-mode. Call it general.")
    graph.two_mode = two_mode or rows != columns
    graph.directed = not (symmetric or graph.two_mode)
    graph.check_declared(line, rows + columns * graph.two_mode)
    shift = rows * graph.two_mode
    for side, count in enumerate((rows, columns)[: 1 + graph.two_mode]):
        for number in range(1, count + 1):
            graph.vertex(line, str(number + side * shift), {}, label=str(number), side=side)

    full = rows * (rows + 1) // 2 if symmetric else rows * columns
    expected, found = full if dense else int(sizes[2]), 0
    places = _places(rows, columns, symmetric)
    for line, tokens in lines:
        found += 1
        try:
            row, column = next(places, (0, 0)) if dense else map(int, tokens[:2])
            weight = tokens if dense else tokens[2:]
            if not (1 <= row <= rows and 1 <= column <= columns and len(weight) <= 1):
                raise ValueError(tokens)
            if dense and not float(weight[0]):
                continue
        except ValueError as error:
            raise file.error(
                line,
                f"{shown(' '.join(tokens))} is not an entry of a {rows} × {columns} matrix. "
                "Correct that line.",
            ) from error
        graph.edge(line, str(row), str(column + shift), {"weight": weight[0]} if weight else {})
    if found != expected:
        raise file.error(
            line,
            f"the file ends after {found:,} entries, but announces {expected:,}. "
            "If it was cut short, get it again.",
        )


def _places(rows: int, columns: int, symmetric: bool) -> Iterator[tuple[int, int]]:
    """A dense matrix is listed column by column, and only its lower half if symmetric."""
    for column in range(1, columns + 1):
        for row in range(column if symmetric else 1, rows + 1):
            yield row, column
