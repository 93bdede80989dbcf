"""What the test of direction needs of a patient, in the compact form that the graph stores.

A driver's reading is four numbers for each measured sample: variant reads, depth, the stated total
copy number (0 if there is none) and its `Traits`. A supplied CCF is given as reads too.
"""

from collections.abc import Iterable
from enum import IntFlag

from msgspec import Struct

READING_FIELDS = 4
MOST_COPIES = 12
WEIGHT_LETTERS = 256  # of `purity_weights`, for each sample


class Traits(IntFlag):
    """What, besides its reads, a mutation's likelihood depends on. The values are stored."""

    DRIVER = 1
    INDEL = 2
    ONE_COPY = 4  # in normal cells: a man's X and Y
    AMPLIFIED = 8
    SUPPLIED = 16  # a CCF, and no real VAF
    CORRECTED = 32  # by a caller who knew the copy number
    SEVERAL_SAMPLES = 64  # so a subclone may be absent from this one
    UNCALLED = 128  # this sample was assayed for it, and has no row


class Measured(Struct, array_like=True, gc=False):
    """What says how sure a patient's relations are. Each is empty where it does not apply."""

    order_weights: str = ""  # see `order_weights` in relations.py
    purity_weights: str = ""  # see `analytics/reads/likelihood.py`
    readings: list[tuple[str, str, str]] = []  # a driver, and as text its reading and its timings


def reading_as_text(numbers: Iterable[float]) -> str:
    """Neo4j is many times slower to read a list between long texts than to read one more text.

    >>> reading_as_text([8.333, 100.0, 0, 1])
    '8.333 100 0 1'
    """
    return " ".join([f"{number:.15g}" for number in numbers])
