"""Newick trees with every node named."""

from pathlib import Path

import newick

from evotrail.loaders.formats.given_trees import parents_of
from evotrail.loaders.text import read_text


def read_newick(path: Path) -> dict[str, str | None]:
    """Each node's parent. The root is the germline, and so None."""
    try:
        trees = newick.loads(read_text(path).strip())
        edges = [(n.ancestor, n) for tree in trees[:1] for n in tree.walk() if n.ancestor]
    except (ValueError, IndexError, AssertionError, RecursionError) as error:
        raise ValueError(f"this is not a Newick tree that can be read ({error})") from error
    if len(trees) != 1 or not all(child.name for _, child in edges):
        raise ValueError("the file must hold one tree, with every node named")
    named = ((parent.name if parent.ancestor else None, child.name) for parent, child in edges)
    return parents_of(named)
