"""The failures that a caller can expect. Each message says what is wrong and what to do."""


class LinkpredError(Exception):
    """Base of every expected failure."""


class InputError(LinkpredError, ValueError):
    """A file, an option or a value cannot be used as given."""


class NotFoundError(InputError, LookupError):
    """No node, network or metric has the given name."""


class ServerError(LinkpredError):
    """Neo4j cannot be downloaded, started or reached, or it failed a query."""


class FormatVersionError(LinkpredError):
    """Stored data was written by a newer release."""
