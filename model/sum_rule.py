"""The sum rule: in each sample, a clone is at least as large as its children together."""

import numpy as np
from numpy.typing import NDArray

CLEAR_EXCESS = 0.2  # of children over their parent


def room_and_size(ccf: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """What each clone leaves open to its children, and takes from its parent. NaN is missing."""
    return np.where(np.isnan(ccf), np.inf, ccf), np.nan_to_num(ccf, posinf=0)


def slack_of(
    parents: NDArray[np.integer], room: NDArray[np.float64], size: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Each clone's CCF less its children's, in whole or partial trees (tree, clone, sample).

    A clone whose CCF is unknown is at least as large as its children, and so hands them up.
    """
    is_parent = (parents[:, None, :] == np.arange(parents.shape[1])[:, None]).astype(float)
    unknown = np.isinf(room)
    children = np.zeros_like(size)
    for _ in range(1 + int(unknown[:, 1:].sum(axis=1).max(initial=0))):
        children = is_parent @ np.where(unknown, children, size)
    return room - children
