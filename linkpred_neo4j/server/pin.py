"""Write the pins of some Maven artifacts and of all that they need at run time.

    python -m linkpred_neo4j.server.pin COORDINATES... > FILE

The first line of a pin file is the command that made it.
"""

import hashlib
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from jgo.maven import Artifact, MavenContext


def pin_lines(roots: Sequence[str], maven: MavenContext) -> list[str]:
    """Resolve and download `roots`, and describe each jar: coordinates, bytes, SHA-256."""
    asked, needed = maven.resolver.resolve([maven.create_dependency(root) for root in roots])
    jars = [dependency.artifact for dependency in asked + needed if dependency.type == "jar"]
    with ThreadPoolExecutor(8) as pool:
        return sorted(pool.map(_pin_line, jars))


def _pin_line(jar: Artifact) -> str:
    content = jar.resolve().read_bytes()
    coordinates = ":".join(filter(None, [jar.groupId, jar.artifactId, jar.version, jar.classifier]))
    return f"{coordinates} {len(content)} {hashlib.sha256(content).hexdigest()}"


def main(roots: Sequence[str]) -> None:
    # An empty folder, so that the pins describe what is published and not what is cached.
    with tempfile.TemporaryDirectory() as folder:
        lines = pin_lines(roots, MavenContext(repo_cache=Path(folder), timeout=60))
    print("# python -m linkpred_neo4j.server.pin", *roots)
    print(*lines, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
