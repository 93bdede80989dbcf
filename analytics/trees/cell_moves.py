"""Histories of a patient's variants, and the small changes that lead from one to another.

A history gives each variant the genotype of the clone in which it arose, as an integer with a bit
for each variant. So variants of one clone have equal genotypes, and an ancestor's bits are among
its descendant's. The germline's genotype is 0, and so is that of a variant that no cell carries.
"""

from collections.abc import Iterator

History = tuple[int, ...]


def parents_in(history: History) -> dict[int, int]:
    """Each clone's parent, both as genotypes.

    Variants 0 and 1 form a clone, variant 2 arose in it, and variant 3 is in no cell:

    >>> parents_in((0b011, 0b011, 0b111, 0))
    {3: 0, 7: 3}
    """
    parents = {genotype: genotype for genotype in sorted(set(history) - {0})}
    for variant, genotype in enumerate(history):
        if genotype:
            parents[genotype] &= ~(1 << variant)
    return parents


def placements(history: History, variant: int) -> Iterator[History]:
    """The variant taken out, and then put in each clone, below it and above it."""
    bit = 1 << variant
    rest = [genotype & ~bit for genotype in history]
    rest[variant] = 0
    yield tuple(rest)

    def arising(genotype: int, others: list[int]) -> History:
        return (*others[:variant], genotype | bit, *others[variant + 1 :])

    parents = parents_in(tuple(rest))
    for clone in (0, *parents):
        yield arising(clone, rest)
        yield arising(clone, [g | bit if g & clone == clone and g != clone else g for g in rest])
    for clone, parent in parents.items():
        inherited = [g | bit if g & clone == clone else g for g in rest]
        yield arising(clone, inherited)
        yield arising(parent, inherited)


def rearrangements(history: History, clone: int) -> Iterator[History]:
    """The same clones, with this one under another parent, or in its parent's place."""
    parents = parents_in(history)
    parent = parents[clone]
    for target in (0, *parents):
        if target & clone != clone and target != parent:
            yield tuple(g & ~parent | target if g & clone == clone else g for g in history)
    if parent:
        both = clone & ~parents[parent]
        beside = [g ^ both if g & clone == parent else g for g in history]
        places = {parent: clone, clone: parent ^ both}
        yield tuple(places.get(old, new) for old, new in zip(history, beside, strict=True))


def merged(history: History, clone: int) -> History:
    """The clone's variants join its parent's."""
    parent = parents_in(history)[clone]
    return tuple(g | clone if parent and g & parent == parent else g for g in history)
