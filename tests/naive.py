"""Slow, obvious versions of the tree algorithms."""

import math
from collections import Counter
from itertools import product

import networkx as nx
import numpy as np
from scipy.special import expit


def all_trees(clones):
    """Every tree on the clones, rooted at the first, as each other clone's parent."""
    for parents in product(clones, repeat=len(clones) - 1):
        tree = dict(zip(clones[1:], parents, strict=True))

        def reaches_root(clone, tree=tree):
            for _ in clones:
                clone = tree.get(clone, clone)
            return clone == clones[0]

        if all(map(reaches_root, tree)):
            yield tree


def holds_children(tree, node, values):
    return sum(values[child] for child in tree if tree[child] == node) <= values[node] + 1e-9


def possible_edges(values):
    lifted = [max(values) + 0.01, *values[1:]]
    present = [clone for clone, value in enumerate(lifted) if value > 0.01 or clone == 0]
    return {
        (parent, child)
        for tree in all_trees(present)
        if all(holds_children(tree, node, lifted) for node in present)
        for child, parent in tree.items()
    }


def pigeonhole_scores(ccfs):
    samples = list(zip(*ccfs, strict=True))
    counts = Counter(edge for values in samples for edge in possible_edges(values))
    into = Counter(child for _, child in counts.elements())
    clones = list(range(len(ccfs)))
    return {
        (-1, *tree.values()): math.prod(
            counts[parent, child] / max(into[child], 1) for child, parent in tree.items()
        )
        * math.prod(
            sum(holds_children(tree, node, values) for values in samples) / len(samples)
            for node in clones
        )
        for tree in all_trees(clones)
    }


def slack(ccfs, parents):
    def children(clone, sample):
        below = [child for child, parent in enumerate(parents) if parent == clone]
        return sum(
            children(c, sample) if ccfs[c][sample] is None else ccfs[c][sample] for c in below
        )

    return np.array(
        [
            [
                math.inf if value is None else value - children(clone, n)
                for n, value in enumerate(row)
            ]
            for clone, row in enumerate(ccfs)
        ]
    )


def likelihood_scores(ccfs, noise):
    trees = ((-1, *tree.values()) for tree in all_trees(list(range(len(ccfs)))))
    return {tree: expit(slack(ccfs, tree) / noise / math.sqrt(2)).prod() for tree in trees}


def information_scores(rows):
    def allowed(x, y):
        both = sum(a and b for a, b in zip(x, y, strict=True))
        return sum(x) >= sum(y) and both * len(x) >= sum(x) * sum(y)

    def information(x, y):
        x, y = [*x, 0], [*y, 0]
        return sum(
            count / len(x) * math.log(count * len(x) / (x.count(a) * y.count(b)))
            for (a, b), count in Counter(zip(x, y, strict=True)).items()
        )

    return {
        (-1, *tree.values()): math.prod(
            allowed(rows[parent], rows[child]) * information(rows[parent], rows[child])
            for child, parent in tree.items()
        )
        for tree in all_trees(list(range(len(rows))))
    }


def digraph(patient, tree):
    ids = [clone.id for clone in patient.clones]
    graph = nx.DiGraph((ids[up], ids[clone]) for clone, up in enumerate(tree.parents) if up >= 0)
    graph.add_nodes_from(ids)
    return graph


def hits_of(patient):
    hits = {}
    for variant in patient.variants:
        if variant.driver and variant.clone:
            hits.setdefault(variant.alteration, set()).add(variant.clone)
    return hits


def relation(graph, a, b):
    """Between two alterations, given the clones that carry each."""

    def earliest(hits):
        return {clone for clone in hits if not nx.ancestors(graph, clone) & hits}

    if all(nx.ancestors(graph, clone) & a for clone in earliest(b)):
        return ">"
    if all(nx.ancestors(graph, clone) & b for clone in earliest(a)):
        return "<"
    return "=" if earliest(a) & earliest(b) else "|"


def relations(patient):
    """For each ordered pair of placed drivers: the patient's relation, and its weight."""
    hits = hits_of(patient)
    graphs = [(digraph(patient, tree), tree.weight) for tree in patient.trees]
    found = {}
    for a, b in product(hits, repeat=2):
        weights = Counter()
        for graph, weight in graphs:
            weights[relation(graph, hits[a], hits[b])] += weight
        best, weight = weights.most_common(1)[0]
        found[a, b] = (best, weight) if weight > 0.5 + 1e-9 else ("?", None)
    return found


def emitted_pairs(patient, tree, recurrent):
    graph = digraph(patient, tree)
    held = {clone: set() for clone in graph}
    for driver, clones in hits_of(patient).items():
        for clone in clones:
            held[clone] |= {driver} & recurrent
    pairs = set()
    for clone in graph:
        above = next(graph.predecessors(clone), None)
        while above and not held[above]:
            above = next(graph.predecessors(above), None)
        pairs |= {(a, b) for a in (held[above] if above else [""]) for b in held[clone] if a != b}
    return pairs


def agreement(pairs, current, consensus):
    counts = consensus - Counter(current) + Counter(pairs)
    return math.prod(
        counts[a, b] / sum(count for (_, later), count in counts.items() if later == b)
        for a, b in pairs
    )
