"""The metrics as small matrix calculations, straight from their definitions, to check Cypher by."""

import math
from collections import Counter

import numpy as np

TWO_HOP = ["adamic_adar", "common_neighbors", "cosine", "jaccard", "resource_allocation"]
WALKS = ["katz", "l3", "rooted_pagerank", "short_paths", "shortest_path", "three_step_walk"]
METRICS = [*TWO_HOP, "preferential_attachment", *WALKS]


class Reference:
    """Rows are (source, target, type, time, weight). Attributes are (node, value) pairs."""

    def __init__(
        self,
        rows,
        *,
        directed=False,
        attributes=(),
        trust=None,
        weighted=False,
        type_weight=None,
        half_life=None,
        as_of=None,
        direction=None,
        max_degree=None,
        max_length=4,
        beta=0.005,
        restart=0.15,
        popularity_penalty=0.0,
    ):
        self.length, self.beta, self.restart = max_length, beta, restart
        self.penalty = popularity_penalty
        self.people = sorted({end for row in rows for end in row[:2]})
        self.ids = self.people + sorted({value for _, value in attributes})
        self.index = {id: place for place, id in enumerate(self.ids)}
        events = Counter(row for row in rows if row[0] != row[1])
        if not directed:
            ways = [
                Counter({(*sorted(row[:2]), *row[2:]): n for row, n in events.items() if way(row)})
                for way in (lambda row: row[0] < row[1], lambda row: row[0] > row[1])
            ]
            events = ways[0] | ways[1]
        now = as_of if as_of is not None else max((row[3] for row in events), default=0)
        size = len(self.ids)
        linked, strength = np.zeros((size, size), bool), np.zeros((size, size))
        for (source, target, type, time, weight), count in events.items():
            if time <= now:
                at = self.index[source], self.index[target]
                decay = 0.5 ** ((now - time) / half_life) if half_life else 1
                linked[at] = True
                strength[at] += count * (type_weight or {}).get(type, 1) * weight * decay
        if not direction:
            linked, strength = linked | linked.T, strength + strength.T
        for node, value in attributes:
            ends = [self.index[node], self.index[value]]
            linked[ends, ends[::-1]], strength[ends, ends[::-1]] = True, 1
        self.known = linked
        self.degree = (linked | linked.T).sum(1)
        out = strength.clip(0) if weighted or type_weight or half_life else linked * 1.0
        # Row x of `first` holds the strengths of N(x), and row y of `last` those of N(y).
        self.first = out.T if direction == "shared-in" else out
        self.last = out if direction == "shared-out" else out.T
        self.trust = np.array([(trust or {}).get(id, 1.0) for id in self.ids])
        self.through = self.trust * (self.degree <= (max_degree or math.inf))

    def scores(self, metric):
        with np.errstate(all="ignore"):
            return np.nan_to_num(getattr(self, metric)(), posinf=0) * self.trust

    def ranking(self, metric, node, top=10, among=None):
        x, scores = self.index[node], self.scores(metric)
        paths = self._shortest()[1] if metric == "shortest_path" else scores * 0
        found = [
            (id, scores[x, y])
            for y, id in enumerate(self.people)
            if y != x and not self.known[x, y] and scores[x, y] > 0 and (not among or id in among)
        ]
        found.sort(
            key=lambda row: (-float(f"{row[1]:.11e}"), -paths[x, self.index[row[0]]], row[0])
        )
        return found[:top]

    def _shared(self, share):
        return (self.first * self.through * np.nan_to_num(share, posinf=0)) @ self.last.T

    def common_neighbors(self):
        return self._shared(1)

    def adamic_adar(self):
        return self._shared(1 / np.log(self.degree))

    def resource_allocation(self):
        return self._shared(1 / self.degree)

    def cosine(self):
        lengths = [np.sqrt((side**2).sum(1)) for side in (self.first, self.last)]
        return self._shared(1) / np.outer(*lengths)

    def jaccard(self):
        smaller = np.minimum(self.first[:, None], self.last[None])
        return smaller @ self.through / np.maximum(self.first[:, None], self.last[None]).sum(2)

    def preferential_attachment(self):
        return np.outer(self.first.sum(1), self.last.sum(1))

    def _walks(self, step, longest):
        """Yield the sums over walks of each length from 1."""
        walks = step
        for _ in range(longest):
            yield walks
            walks = (walks * self.through) @ step

    def _random_step(self):
        return np.nan_to_num(self.first / self.first.sum(1, keepdims=True))

    def katz(self):
        return sum(self._walks(self.beta * self.first, self.length))

    def rooted_pagerank(self):
        step = (1 - self.restart) * self._random_step()
        return self.restart * sum(self._walks(step, self.length))

    def three_step_walk(self):
        popularity = (self.known.sum(0) * 1.0) ** self.penalty
        return list(self._walks(self._random_step(), 3))[-1] / popularity

    def l3(self):
        middle = self.first * np.nan_to_num(self.through / np.sqrt(self.degree), posinf=0)
        return middle @ middle @ self.first

    def short_paths(self):
        link, middle = self.first, self.first * self.through
        apart = 1 - np.eye(len(link))
        three = np.einsum("xu,uv,vy,xv,uy->xy", middle, middle, link, apart, apart)
        return link + middle @ link + three

    def shortest_path(self):
        return 1 / self._shortest()[0]

    def _shortest(self):
        distance, paths = np.zeros_like(self.first), np.zeros_like(self.first)
        for length, walks in enumerate(self._walks(self.first, self.length), 1):
            new = (walks > 0) & (distance == 0)
            distance[new], paths[new] = length, walks[new].round(9)
        return distance, paths
