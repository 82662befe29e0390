import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks.speed import all_nodes, commands, loading, one_node, scale
from benchmarks.speed.bench import Bench

PARTS = {
    "scale": scale.growth,
    "two-hops": one_node.two_hops,
    "gds": one_node.against_gds,
    "three-hops": one_node.three_hops,
    "long-jobs": commands.long_jobs,
    "own": one_node.against_our_own,
    "variants": one_node.variants,
    "shopping": one_node.shopping,
    "all-nodes": all_nodes.measure,
    "loading": loading.measure,
    "start-up": commands.start_up,
    "commands": commands.every_command,
    "clients": scale.many_clients,
}

parser = argparse.ArgumentParser(description="LINKPRED_DATA must name the data folder.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default all")
parser.add_argument("--home", type=Path, help="keep the server and its networks here, running")
parser.add_argument("--networks", nargs="+", help="only these networks")
parser.add_argument("--nodes", type=int, default=100, help="nodes to time in each network")
parser.add_argument("--seconds", type=float, default=300, help="how long the clients run")
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as folder, Bench(Path(folder), arguments) as bench:
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for part in arguments.parts or PARTS:
        PARTS[part](bench)
