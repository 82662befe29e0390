"""What an audit reports."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["duplicate", "inactive", "bot"]

MAX_FAULTY_SHARE = 0.2  # A pattern of links that more nodes show is a custom of the network.


@dataclass(frozen=True)
class Finding:
    """A node that looks faulty, and why.

    Attributes:
        key: The node's key, or None for an attribute value.
        node: Its id, or `attribute=value`.
        side: Its side of a two-mode network; 0 for any other node.
        other: The better-linked node that it duplicates.
        trust: The trust that applying the audit gives it.
    """

    key: int | None
    node: str
    side: int
    kind: Kind
    reason: str
    other: str | None
    trust: float
