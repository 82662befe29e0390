"""Loading a file, against LOAD CSV with MERGE on an indexed key."""

import shutil
from collections.abc import Iterator

from benchmarks.speed import peers
from benchmarks.speed.bench import FILES, Bench, figure, seconds, table, times


def measure(bench: Bench) -> None:
    def both(name: str) -> tuple[int, float, float]:
        file = bench.file(name)
        if file.parent != bench.imports:
            shutil.copyfile(file, bench.imports / file.name)
        ours = seconds(bench.db.load, file, "loading")
        network = bench.db.network("loading")
        links = network.info().links
        bench.run(network, peers.LOAD_INDEX)
        theirs = seconds(bench.run, network, peers.LOAD_CSV, url=f"file:///{file.name}")
        assert bench.run(network, peers.LOADED)[0][0] == links
        for cypher in peers.UNLOAD:
            bench.run(network, cypher)
        network.drop()
        return links, ours, theirs

    def rows() -> Iterator[list[object]]:
        both("ego-Facebook")  # To warm the server up.
        for name in bench.names([*FILES, "clustered-1M"]):
            links, ours, theirs = both(name)
            yield [name, f"{links:,}", figure(ours), figure(theirs), times(theirs / ours)]

    table("Loading a file", "Network | Links | Ours, s | `LOAD CSV`, s | Speed-up", rows())
