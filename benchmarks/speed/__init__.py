"""Speed beside the peers, on one server in one run: `python -m benchmarks.speed [PART ...]`."""
