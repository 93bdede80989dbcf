"""The array types used throughout, and two kinds of set."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Bits = NDArray[np.uint64]


def packed(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Bits:
    """A 0/1 matrix with ones at these places, as words of 64 columns."""
    octets = np.zeros((shape[0], -(-shape[1] // 64) * 8), dtype=np.uint8)
    np.bitwise_or.at(octets, (rows, columns >> 3), (128 >> (columns & 7)).astype(np.uint8))
    return octets.view(np.uint64)


def is_among(values: Ints, ordered: Ints) -> Bools:
    """`np.isin`, without the cost of sorting what is in order already."""
    return np.asarray(ordered.take(ordered.searchsorted(values), mode="clip") == values)
