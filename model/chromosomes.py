"""The human autosomes: their lengths in the two builds, and their arms."""

from typing import NamedTuple

from evotrail.model.genome import Locus

BUILDS = ("GRCh37", "GRCh38")


class Autosome(NamedTuple):
    lengths: tuple[int, int]  # in each of BUILDS
    centromere: int  # the builds differ by about a megabase here, which moves no arm's call


AUTOSOMES = {
    "1": Autosome((249_250_621, 248_956_422), 124_000_000),
    "2": Autosome((243_199_373, 242_193_529), 93_500_000),
    "3": Autosome((198_022_430, 198_295_559), 91_000_000),
    "4": Autosome((191_154_276, 190_214_555), 50_200_000),
    "5": Autosome((180_915_260, 181_538_259), 48_500_000),
    "6": Autosome((171_115_067, 170_805_979), 60_300_000),
    "7": Autosome((159_138_663, 159_345_973), 60_000_000),
    "8": Autosome((146_364_022, 145_138_636), 45_300_000),
    "9": Autosome((141_213_431, 138_394_717), 46_000_000),
    "10": Autosome((135_534_747, 133_797_422), 40_000_000),
    "11": Autosome((135_006_516, 135_086_622), 53_500_000),
    "12": Autosome((133_851_895, 133_275_309), 35_700_000),
    "13": Autosome((115_169_878, 114_364_328), 17_800_000),
    "14": Autosome((107_349_540, 107_043_718), 17_400_000),
    "15": Autosome((102_531_392, 101_991_189), 19_000_000),
    "16": Autosome((90_354_753, 90_338_345), 36_700_000),
    "17": Autosome((81_195_210, 83_257_441), 24_500_000),
    "18": Autosome((78_077_248, 80_373_285), 17_800_000),
    "19": Autosome((59_128_983, 58_617_616), 26_300_000),
    "20": Autosome((63_025_520, 64_444_167), 27_800_000),
    "21": Autosome((48_129_895, 46_709_983), 12_600_000),
    "22": Autosome((51_304_566, 50_818_468), 14_800_000),
}
_ACROCENTRIC = ("13", "14", "15", "21", "22")  # their short arms hold only repeats


class Arm(NamedTuple):
    chromosome: str
    start: int
    end: int


ARMS = {
    f"{name}{letter}": Arm(name, start, end)
    for name, (lengths, centromere) in AUTOSOMES.items()
    for letter, start, end in (("p", 1, centromere), ("q", centromere + 1, max(lengths)))
    if not (letter == "p" and name in _ACROCENTRIC)
}


def arm_of(locus: Locus) -> str | None:
    if locus.chromosome not in AUTOSOMES:
        return None
    letter = "p" if locus.position <= AUTOSOMES[locus.chromosome].centromere else "q"
    return locus.chromosome + letter


def arms_of(chromosome: str) -> list[str]:
    return [chromosome + letter for letter in ("q" if chromosome in _ACROCENTRIC else "pq")]
