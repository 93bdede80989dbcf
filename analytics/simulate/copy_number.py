"""Simulated exomes with segments, whose true history is known."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from evotrail.model.alterations import DOUBLING_NAME
from evotrail.model.chromosomes import ARMS, AUTOSOMES
from evotrail.model.genome import Locus, Segment, vaf_of

DOUBLED = 0.5  # of the tumours
SUBCLONAL = 0.25  # of the mutations
EARLY_LOSS, LATE_LOSS, GAIN = 0.15, 0.25, 0.1  # the chances of an ordinary arm
LOST_ARM, GAINED_ARM = "3p", "8q"  # each changes in 70% of the tumours
MEAN_DEPTH = 100
FEWEST_READS = 3  # for a mutation to be called
DRIVER_SHARE = 0.4


@dataclass(frozen=True)
class CopyNumberDesign:
    drivers: int = 10
    passengers: int = 150
    error: float = 0.1  # of the stated purity; and the share of segments that are wrong
    ordered: bool = True  # False: every driver and arm keeps the passengers' time


class Mutation(NamedTuple):
    gene: str
    locus: Locus
    alt: int
    ref: int


@dataclass
class Exome:
    name: str
    stated_purity: float
    mutations: list[Mutation] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)
    history: dict[str, float] = field(default_factory=dict)  # up to 1 is the trunk's time


def driver_names(design: CopyNumberDesign) -> list[str]:
    """If the design is ordered, the first comes early and the last late."""
    return [f"G{number:02}" for number in range(1, design.drivers + 1)]


def exomes(design: CopyNumberDesign, patients: int, seed: int) -> Iterator[Exome]:
    for number in range(patients):
        yield _exome(f"T{seed}-{number:05}", design, np.random.default_rng([seed, number]))


class _ArmHistory:
    """Each copy of the arm is its allele, and the times at which its ancestors were copied."""

    def __init__(self) -> None:
        self.copies: list[tuple[int, tuple[tuple[float, int], ...]]] = [(0, ()), (1, ())]

    def copy(self, place: int, time: float) -> None:
        allele, splits = self.copies[place]
        self.copies[place] = (allele, (*splits, (time, 0)))
        self.copies.append((allele, (*splits, (time, 1))))

    def carrying(self, place: int, time: float) -> int:
        """The copies that have a mutation which came at this time, in an ancestor of this one."""

        def ancestor(allele: int, splits: tuple[tuple[float, int], ...]) -> object:
            return allele, [split for split in splits if split[0] < time]

        return sum(ancestor(*other) == ancestor(*self.copies[place]) for other in self.copies)

    def state(self) -> list[int]:
        return sorted((sum(allele == n for allele, _ in self.copies) for n in (0, 1)), reverse=True)


def _exome(name: str, design: CopyNumberDesign, rng: np.random.Generator) -> Exome:
    purity = rng.uniform(0.35, 0.9)
    exome = Exome(name, round(min(purity + design.error * rng.choice([-1, 1]), 1), 2))
    doubling = rng.uniform(0.3, 0.8) if rng.random() < DOUBLED else None
    if doubling:
        exome.history[DOUBLING_NAME] = doubling
    arms = {arm: _arm_history(arm, doubling, design, exome, rng) for arm in ARMS}
    for arm, history in arms.items():
        major, minor = history.state()
        if rng.random() < design.error:
            major, minor = sorted([major, abs(minor + int(rng.choice([-1, 1])))], reverse=True)
        chromosome, start, _ = ARMS[arm]
        exome.segments.append(Segment(chromosome, start, _end_of(arm), major + minor, major, minor))

    names, drivers = list(ARMS), driver_names(design)
    homes = {gene: names[(7 * place + 4) % len(names)] for place, gene in enumerate(drivers)}
    genes = [gene for gene in drivers if rng.random() < DRIVER_SHARE]
    genes += [f"P{number}" for number in rng.integers(5_000, size=design.passengers)]
    for gene in genes:
        arm = homes.get(gene) or names[rng.integers(len(names))]
        time = rng.uniform(0, 1 / (1 - SUBCLONAL))
        if design.ordered and gene in (drivers[0], drivers[-1]):
            time = rng.uniform(0, 0.3) if gene == drivers[0] else rng.uniform(0.8, 1.3)
        copies = arms[arm].copies
        carrying = arms[arm].carrying(int(rng.integers(len(copies))), time)
        cells = 1 if time < 1 else rng.uniform(0.15, 0.6)
        depth = int(rng.gamma(5, MEAN_DEPTH / 5)) + 10
        alt = int(rng.binomial(depth, vaf_of(carrying * cells, len(copies), purity)))
        position = int(rng.integers(ARMS[arm].start, _end_of(arm)))
        if alt >= FEWEST_READS:
            locus = Locus(ARMS[arm].chromosome, position, "C", "T")
            exome.mutations.append(Mutation(gene, locus, alt, depth - alt))
            if gene in homes:
                exome.history[gene] = time
    return exome


def _end_of(arm: str) -> int:
    return min(ARMS[arm].end, *AUTOSOMES[ARMS[arm].chromosome].lengths)


def _arm_history(
    arm: str,
    doubling: float | None,
    design: CopyNumberDesign,
    exome: Exome,
    rng: np.random.Generator,
) -> _ArmHistory:
    history, is_favoured = _ArmHistory(), design.ordered and rng.random() < 0.7
    is_lost = (is_favoured and arm == LOST_ARM) or rng.random() < EARLY_LOSS
    if is_lost:
        del history.copies[1]
        lost = rng.uniform(0, doubling or 1)
        exome.history |= {f"{arm} loss": lost, f"{arm} loh": lost}
    if doubling:
        for place in range(len(history.copies)):
            history.copy(place, doubling)
    if is_lost:
        return history
    time = rng.uniform(doubling or 0, 1)
    if (is_favoured and arm == GAINED_ARM) or rng.random() < GAIN:
        history.copy(0, time)
        exome.history[f"{arm} gain"] = time
    elif doubling and rng.random() < LATE_LOSS:
        del history.copies[0]
        exome.history[f"{arm} loss"] = time
    return history
