"""The peers of package spline."""

import numpy as np
from common import Array, Peer, Trial, sample
from poly import ppoly_middles


def cubic(peer: Peer, x: Array, y: Array) -> Trial:
    build = peer.scipy("interpolate").CubicSpline
    return Trial(lambda: build(x, y), ppoly_middles)


def pchip(peer: Peer, x: Array, y: Array) -> Trial:
    build = peer.scipy("interpolate").PchipInterpolator
    return Trial(lambda: build(x, y), ppoly_middles)


def mirrored(peer: Peer, x: Array, y: Array) -> Trial:
    """Mirrored samples give a slope of zero at both ends."""
    build = peer.scipy("interpolate").CubicSpline
    return Trial(lambda: build(x, y, bc_type="clamped"), ppoly_middles)


def roots(peer: Peer, x: Array, y: Array) -> Trial:
    f = peer.scipy("interpolate").CubicSpline(x, y)
    return Trial(lambda: f.roots(extrapolate=False), lambda found: np.append(sample(np.sort(found)), len(found)))
