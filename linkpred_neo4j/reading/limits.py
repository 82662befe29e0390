"""Every limit on input. Each is well above real use, and input past it is refused."""

ID_LENGTH = 1_000
"""Characters in an id or a link type. At four bytes each, they still fit a Neo4j index key."""

GROUP_SIZE = 2_000
"""Members of one group, which then makes two million links."""

GROUP_PAIRS = 100_000_000
"""Pairs that all the groups of a file make together."""

LINE_LENGTH = 16_000_000
"""Characters on one line of a table, Pajek or Matrix Market file."""

COLUMNS = 2_000
"""Columns of a table, or different attributes of a graph's links."""

DECLARED_NODES = 10_000_000
"""Nodes that a Pajek or Matrix Market file may announce without listing them."""

NESTING = 100
"""Depth of elements in XML and of lists in GML. XML may declare no entities at all."""

UNPACKED_BYTES = 256_000_000
UNPACKED_RATIO = 200
"""A packed file may grow to `UNPACKED_BYTES`, or to this many times its size if that is more."""

MEMORY = "450MB"
"""What the table engine may hold before it spills to the temporary folder."""
