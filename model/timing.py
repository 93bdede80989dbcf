"""When a driver came within the trunk, as its copies show, and the orders that follow."""

from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum, StrEnum

from msgspec import Struct, json

from evotrail.model.thresholds import CONFIRMED

FROM_SEGMENTS = "from segments"  # the variant id of a doubling or an arm event that we called
SEGMENTS_PANEL = "copy-number segments"  # begins the name of each panel that covers those


class Epoch(StrEnum):
    EARLY = "early"  # clonal, on two copies or more
    LATE = "late"  # clonal, on one copy, where every surviving allele was gained
    CLONAL = "clonal"  # on one copy elsewhere
    SUBCLONAL = "subclonal"


class Slot(IntEnum):
    """Where something lies against a clock. The values are stored."""

    BEFORE = 0
    CLOCK = 1
    AFTER = 2
    TRUNK = 3  # at an unknown time
    SUBCLONE = 4


class Timing(Struct, array_like=True, frozen=True):
    """A driver against one clock: the doubling, its arm's gain, or none.

    Its peers are itself and, for a mutation, the tumour's passengers in the same copy state. For an
    arm's loss they are the tumour's lost arms.
    """

    clock: str
    before: float  # the chance that some hit came before the clock
    after: float  # the chance that every hit came after it
    chances: tuple[float, ...]  # of each Slot
    peers: tuple[float, ...]  # the mean product of a peer's chances of two Slots, row by row


_DECODER = json.Decoder(list[Timing])


def timings_as_text(timings: list[Timing]) -> str:
    return json.encode(timings).decode()


def timings_in_text(text: str) -> list[Timing]:
    return _DECODER.decode(text) if text else []


def has_segments(panels: Iterable[str]) -> bool:
    return any(name.startswith(SEGMENTS_PANEL) for name in panels)


def other_panels(panels: Iterable[str]) -> list[str]:
    return [name for name in panels if not name.startswith(SEGMENTS_PANEL)]


def timed_orders(timings: Iterable[tuple[str, str]]) -> dict[tuple[str, str], float]:
    """From each driver's timings as text: the orders across each clock, with their chances.

    >>> def timed(name, before, after):
    ...     return name, timings_as_text([Timing("WGD", before, after, (), ())])
    >>> timed_orders([timed("A", 0.9, 0), timed("WGD", 0, 0), timed("B", 0, 0.8), timed("C", 0, 0)])
    {('A', 'WGD'): 0.9, ('A', 'B'): 0.8, ('WGD', 'B'): 0.8}
    """
    earlier, later = defaultdict(list), defaultdict(list)
    for name, text in timings:
        for timing in timings_in_text(text):
            if name == timing.clock:
                earlier[name].append((name, 1.0))
                later[name].append((name, 1.0))
            elif timing.before > CONFIRMED:
                earlier[timing.clock].append((name, timing.before))
            elif timing.after > CONFIRMED:
                later[timing.clock].append((name, timing.after))
    return {
        (first, second): min(before, after)
        for clock in sorted(filter(None, earlier))
        for first, before in earlier[clock]
        for second, after in later[clock]
        if first != second
    }
