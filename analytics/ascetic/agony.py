"""The least ranking of minimum agony, by a short run of minimum cuts."""

import igraph
import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints

UNRANKED = -1
GRAPHS_AT_ONCE = 10  # cut side by side, to share the cost of each call


def least_rankings(earlier: Ints, later: Ints, weights: Floats, genes: int) -> Ints:
    """For each row of edge weights: the pointwise-least ranks that minimise
    Σ weight · max(0, rank(earlier) − rank(later) + 1). A gene in no edge is UNRANKED.

    The edges are 0→1, 1→2 and 2→0, a cycle, so one of them must point backwards. In the first row
    2→0 is the lightest, and in the second 0→1 is. Gene 3 is in no edge:

    >>> earlier, later = np.array([0, 1, 2]), np.array([1, 2, 0])
    >>> least_rankings(earlier, later, np.array([[5.0, 5, 1], [1, 5, 5]]), genes=4).tolist()
    [[0, 1, 2, -1], [2, 0, 1, -1]]
    """
    weights = weights * (earlier != later)
    batches = range(0, len(weights), GRAPHS_AT_ONCE)
    return np.concatenate(
        [_rank(earlier, later, weights[first : first + GRAPHS_AT_ONCE], genes) for first in batches]
    )


def _rank(earlier: Ints, later: Ints, weights: Floats, genes: int) -> Ints:
    graph, edge = np.nonzero(weights)
    u = graph * genes + earlier[edge]  # each graph has nodes of its own
    v = graph * genes + later[edge]
    w = weights[graph, edge]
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
    """The smallest set that minimises its nodes' costs, plus the weight of the edges leaving it."""
    raised = cost < 0
    tied = np.zeros(len(cost), dtype=bool)
    tied[u] = tied[v] = True
    (nodes,) = tied.nonzero()
    if not len(nodes):
        return raised
    number = tied.cumsum() - 1
    node_cost = cost[nodes]
    source, sink = len(nodes), len(nodes) + 1
    each = np.arange(len(nodes))
    # igraph returns the smallest sink side, so the graph is reversed.
    tails = np.concatenate([number[v], np.where(node_cost < 0, each, sink)])
    heads = np.concatenate([number[u], np.where(node_cost < 0, source, each)])
    graph = igraph.GraphBase(sink + 1, np.column_stack([tails, heads]).tolist(), True)
    capacities = np.concatenate([w, np.abs(node_cost)]).tolist()
    _, _, _, source_side = graph.st_mincut(sink, source, capacities)
    raised[nodes] = False
    raised[nodes[source_side[:-1]]] = True
    return raised
