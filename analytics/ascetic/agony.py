"""The least ranking of minimum agony, by a short run of minimum cuts."""

import igraph
import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints

UNRANKED = -1
GRAPHS_AT_ONCE = 10  # cut side by side, to share the cost of each call


def least_rankings(earlier: Ints, later: Ints, weights: Floats, genes: int) -> Ints:
    """For each row of arc weights: the pointwise-least ranks that minimise
    Σ weight · max(0, rank(earlier) − rank(later) + 1). A gene in no arc is UNRANKED."""
    weights = weights * (earlier != later)
    batches = range(0, len(weights), GRAPHS_AT_ONCE)
    return np.concatenate(
        [_rank(earlier, later, weights[first : first + GRAPHS_AT_ONCE], genes) for first in batches]
    )


def _rank(earlier: Ints, later: Ints, weights: Floats, genes: int) -> Ints:
    graph, arc = np.nonzero(weights)
    u, v, w = graph * genes + earlier[arc], graph * genes + later[arc], weights[graph, arc]
    nodes = len(weights) * genes
    rank = np.full(nodes, UNRANKED)
    rank[u] = rank[v] = 0
    while len(w):
        excess = rank[u] - rank[v] + 1
        hurting = w * (excess > 0)
        cost = np.bincount(u, hurting, nodes) - np.bincount(v, hurting, nodes)
        tight = excess == 0
        raised = _cheapest_to_raise(np.asarray(cost, dtype=float), u[tight], v[tight], w[tight])
        rank += raised
        unfinished = np.asarray(raised.reshape(-1, genes).any(axis=1))[u // genes]
        u, v, w = u[unfinished], v[unfinished], w[unfinished]
    return rank.reshape(-1, genes)


def _cheapest_to_raise(cost: Floats, u: Ints, v: Ints, w: Floats) -> Bools:
    """The smallest set that minimises its nodes' costs, plus the weight of the arcs leaving it."""
    raised = cost < 0
    tied = np.zeros(len(cost), dtype=bool)
    tied[u] = tied[v] = True
    (nodes,) = tied.nonzero()
    if not len(nodes):
        return raised
    number, own = tied.cumsum() - 1, cost[nodes]
    source, sink = len(nodes), len(nodes) + 1
    each = np.arange(len(nodes))
    # igraph returns the smallest sink side, so the graph is reversed.
    tails = np.concatenate([number[v], np.where(own < 0, each, sink)])
    heads = np.concatenate([number[u], np.where(own < 0, source, each)])
    graph = igraph.GraphBase(sink + 1, np.column_stack([tails, heads]).tolist(), True)
    source_side = graph.st_mincut(sink, source, np.concatenate([w, np.abs(own)]).tolist())[3]
    raised[nodes] = False
    raised[nodes[source_side[:-1]]] = True
    return raised
