"""The array types used throughout, and two kinds of set."""

from math import ceil

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Bits = NDArray[np.uint64]


def packed(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Bits:
    """A 0/1 matrix with ones at these places, as words of 64 columns.

    Column 0 is the highest bit of a row's first byte. So columns 0 and 2 make 128 + 32, and
    column 9 makes 64 in the second byte:

    >>> bits = packed(np.array([0, 0, 1]), np.array([0, 2, 9]), (2, 10))
    >>> bits.shape, bits.view(np.uint8)[:, :2].tolist()
    ((2, 1), [[160, 0], [0, 64]])
    """
    words = ceil(shape[1] / 64)
    octets = np.zeros((shape[0], words * 8), dtype=np.uint8)
    octet, bit = columns >> 3, (128 >> (columns & 7)).astype(np.uint8)
    np.bitwise_or.at(octets, (rows, octet), bit)
    return octets.view(np.uint64)


def is_among(values: Ints, ordered: Ints) -> Bools:
    """`np.isin`, without the cost of sorting what is in order already."""
    return np.asarray(ordered.take(ordered.searchsorted(values), mode="clip") == values)
