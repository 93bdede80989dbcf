"""Which genome build some positions are on."""

import re
from collections.abc import Iterable

from evotrail.model.chromosomes import AUTOSOMES, BUILDS
from evotrail.model.genome import Segment
from evotrail.model.study import Variant

_NAMES = (r"hg19|grch37|\bb?37\b|hs37", r"hg38|grch38|\bb?38\b")
# Genes that nearly every cohort mutates, and that the two builds put wholly apart.
_LANDMARKS = {
    "TP53": (Segment("17", 7_560_000, 7_600_000), Segment("17", 7_660_000, 7_700_000)),
    "KRAS": (Segment("12", 25_350_000, 25_410_000), Segment("12", 25_200_000, 25_260_000)),
    "PIK3CA": (Segment("3", 178_860_000, 178_960_000), Segment("3", 179_140_000, 179_245_000)),
}


def builds_named(text: str) -> set[str]:
    """A bare 37 or 38 counts only as a whole cell, since a sample may have that number."""
    return {
        build
        for build, pattern in zip(BUILDS, _NAMES, strict=True)
        for found in re.finditer(pattern, text.lower())
        if found[0][0] in "hg" or found[0] == text.lower()
    }


def builds_shown(places: Iterable[tuple[str, int]]) -> set[str]:
    """A position past a chromosome's end in one build, and not in the other, shows the other."""
    last: dict[str, int] = {}
    for chromosome, position in places:
        if position > last.get(chromosome, 0):
            last[chromosome] = position
    shown = set()
    for chromosome in last.keys() & AUTOSOMES.keys():
        lengths = AUTOSOMES[chromosome].lengths
        if min(lengths) < last[chromosome] <= max(lengths):
            shown.add(BUILDS[lengths.index(max(lengths))])
    return shown


def builds_of_mutations(variants: Iterable[Variant]) -> set[str]:
    shown: set[str] = set()
    places = []
    for variant in variants:
        if locus := variant.locus:
            places.append((locus.chromosome, locus.position))
            genes = zip(BUILDS, _LANDMARKS.get(variant.alteration, ()), strict=False)
            shown.update(build for build, gene in genes if gene.holds(locus))
    return shown or builds_shown(places)
