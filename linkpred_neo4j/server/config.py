"""How the local server is configured: `neo4j.conf` and Java's options."""

import re
from collections.abc import Mapping

from linkpred_neo4j.errors import InputError
from linkpred_neo4j.server.folder import LOOPBACK, Record

# Neo4j's own policy, less the outside hosts from which Browser takes fonts, news and analytics.
BROWSER_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; object-src 'none'; frame-ancestors 'none'; "
    f"connect-src 'self' http://{LOOPBACK}:* ws://{LOOPBACK}:* ws://localhost:*"
)

SETTINGS = {
    # Nothing leaves the machine.
    "server.default_listen_address": LOOPBACK,
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "dbms.security.http_static_content_security_policy_header": BROWSER_POLICY,
    # Without this, LOAD CSV reads any file of the user's.
    "server.directories.import": "import",
    # Transaction logs serve only for recovery, so they go at the next checkpoint.
    "db.checkpoint.interval.time": "1m",
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "db.tx_log.rotation.size": "32m",
    # A query outlives its time limit by up to this long.
    "db.transaction.monitor.check.interval": "100ms",
    # Each metric, frame, network and option makes another text to plan.
    "server.memory.query_cache.per_db_cache_num_entries": "3000",
    # Otherwise a stop idles for ten seconds after the store has closed.
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
}

# Releases after 5 announce themselves on the network unless told not to.
CALENDAR_RELEASE_SETTINGS = {
    "server.fleet_discovery.enabled": "false",
    "dbms.fleet_manager.enabled": "false",
}

JAVA_OPTIONS = [
    *(
        f"--add-opens=java.base/{package}=ALL-UNNAMED"
        for package in ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
    ),
    "--enable-native-access=ALL-UNNAMED",
    "-Djava.net.preferIPv4Stack=true",
    # Throughput matters more here than short pauses.
    "-XX:+UseParallelGC",
    # Neo4j lets queries hold 70% of the heap, which must fit in the old generation.
    "-XX:NewRatio=3",
    # The next command replaces a server that has exited, but not one that limps on.
    "-XX:+ExitOnOutOfMemoryError",
]


def main_class(version: str) -> str:
    name = "CommunityEntryPoint" if _is_5(version) else "Neo4jCommunity"
    return f"org.neo4j.server.{name}"


def heap_options(heap: str | None) -> list[str]:
    if heap:
        return [f"-Xms{heap}", f"-Xmx{heap}"]
    # Java knows a container's limit. Neo4j's page cache may then take half of what is left.
    return ["-XX:InitialRAMPercentage=10", "-XX:MaxRAMPercentage=33"]


def check_size(size: str | None, what: str) -> None:
    if size and not re.fullmatch(r"[1-9][0-9]*[mMgG]", size):
        raise InputError(f"The {what} size {size!r} is not understood.\nWrite it like 512m or 4g.")


def neo4j_conf(record: Record, page_cache: str | None, overrides: Mapping[str, str]) -> str:
    settings = SETTINGS | ({} if _is_5(record.version) else CALENDAR_RELEASE_SETTINGS)
    for connector, port in (("bolt", record.bolt_port), ("http", record.http_port)):
        for role in ("listen", "advertised"):
            settings[f"server.{connector}.{role}_address"] = f"{LOOPBACK}:{port}"
    if page_cache:
        settings["server.memory.pagecache.size"] = page_cache
    settings.update(overrides)
    lines = [f"{key}={value}".replace("\\", "\\\\") for key, value in settings.items()]
    return "\n".join(["# Written at each start: edits are lost.", *lines, ""])


def _is_5(version: str) -> bool:
    return version.startswith("5.")
