"""The words that people head their columns with."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import permutations

# Where a table has several of a kind, the earliest here is taken.
ROLES = {
    "weight": ("weight", "weights", "edge weight"),
    "time": ("timestamp", "time stamp", "datetime", "date time", "date", "time", "year"),
    "type": ("type", "link type", "edge type", "relationship type"),
}
NODE_IDS = ("id", "node id", "node", "key", "vertex")
NODE_NAMES = ("name", "label", "full name", "display name", "title")

MEASURES = {"value", "rating", "count", "score", "strength", "quantity", "amount", "since", "sign"}
GROUPS = {"group", "event", "meeting", "team", "basket", "paper", "order", "project", "session"}
ITEMS = {"item", "product", "movie", "book", "song", "track", "article"}

_THINGS = (
    "person people user member friend follower followee author coauthor actor character woman "
    "man employee staff student customer client household company organisation organization "
    "participant attendee contact partner gene protein account colleague mentor mentee"
)
KINDS = {*_THINGS.split(), *GROUPS, *ITEMS}
_ENDS = [
    pair.split("/")
    for pair in (
        *("source/target", "from/to", "src/dst", "src/dest", "src/tgt", "src/trg", "start/end"),
        *("source/destination", "origin/destination", "origin/dest", "pre/post", "head/tail"),
        *("sender/receiver", "sender/recipient", "follower/followee", "follower/followed"),
        *("citing/cited", "caller/callee", "ego/alter", "parent/child", "left/right"),
        *("subject/object", "user/friend", "1/2", "a/b", "u/v", "i/j"),
    )
]
_KNOWN = {
    *(word for words in (*ROLES.values(), *_ENDS, NODE_IDS, NODE_NAMES) for word in words),
    *MEASURES | GROUPS | ITEMS,
    *_THINGS.split(),
}


def plain(name: str) -> str:
    """Reduce a header to lower-case words: FromNodeId and :FROM_NODE_ID are "from node id"."""
    name = unicodedata.normalize("NFKC", name.strip())
    if admin := re.fullmatch(r"(.*):((?:START_|END_)?ID|TYPE)(\(.*\))?(\{.*\})?", name):
        name = admin[2]
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", property_name(name))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", name.casefold()))


def property_name(name: str) -> str:
    """Drop the type that a neo4j-admin header adds, as in since:int."""
    kinds = "int|long|short|byte|float|double|boolean|string|char|date|datetime|localdatetime"
    return "labels" if name == ":LABEL" else re.sub(rf"(?i)(?<=.):({kinds})(\[\])?$", "", name)


def id_space(name: str) -> str | None:
    """Give the id space of a neo4j-admin header such as :START_ID(Person)."""
    found = re.search(r":(?:START_|END_)?ID\((.+?)\)", name)
    return found[1] if found else None


def is_known(name: str) -> bool:
    """Tell whether a cell reads like the name of a column."""
    words = plain(name).split()
    if len(words) > 1 and words[-1] in ("id", "name"):
        return True
    return len(name) > 1 and not name.isdigit() and " ".join(words).removesuffix("s") in _KNOWN


def named_ends(header: Sequence[str]) -> tuple[int, int] | None:
    """Find the two columns whose names differ only as from_user and to_user do."""
    names = [plain(name).split() for name in header]
    for first, second in _ENDS:
        places = [n for n, words in enumerate(names) if first in words or second in words]
        found = [
            (source, target)
            for source, target in permutations(places[:20], 2)
            if first in names[source]
            and [second if word == first else word for word in names[source]] == names[target]
            # Alone or beside any word, 1 and 2 are as likely to be ids: a,b or U1,U2.
            and (len(first) > 1 or is_known(" ".join(names[source][:-1])))
            # A start and an end are times unless they are ids.
            and (first != "start" or {"id", "node"} & set(names[source]))
        ]
        if found:
            return min(found, key=lambda pair: ("id" not in names[pair[0]], len(names[pair[0]])))
    return None
