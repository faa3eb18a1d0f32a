"""Checks of the operations that make a new mesh. SciPy has none of them, so nothing is timed."""

import numpy as np
from common import Array, Peer, Trial


def values(breaks: Array, powers: Array, xs: Array) -> Array:
    cells = np.searchsorted(breaks, xs, side="right") - 1
    t = (xs - breaks[cells]) / (breaks[cells + 1] - breaks[cells])
    return np.polynomial.polynomial.polyval(t, powers.reshape(-1, 4)[cells].T, tensor=False)


def absolute(_: Peer, breaks: Array, powers: Array, xs: Array) -> Trial:
    return Trial(lambda: values(breaks, powers, xs), np.abs, timed=False)


def add(_: Peer, breaks_f: Array, f: Array, breaks_g: Array, g: Array, xs: Array) -> Trial:
    return Trial(lambda: values(breaks_f, f, xs) + values(breaks_g, g, xs), np.asarray, timed=False)
