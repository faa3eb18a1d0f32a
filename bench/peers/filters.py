"""The peers of the recursive filters."""

from common import Array, Peer, Trial, sample


def flat_sample(values: Array) -> Array:
    return sample(values.ravel())


def causal(peer: Peer, x: Array, weights: Array) -> Trial:
    lfilter, feedback = peer.scipy("signal").lfilter, weights.copy()
    feedback[0] = 1
    return Trial(lambda: lfilter(weights[:1], feedback, x), sample)


def prefilter(peer: Peer, x: Array, height: Array) -> Trial:
    spline_filter, image = peer.scipy("ndimage").spline_filter, x.reshape(int(height[0]), -1).squeeze()
    return Trial(lambda: spline_filter(image, 3, mode="mirror"), flat_sample)


def summed_area(_: Peer, x: Array, height: Array) -> Trial:
    image = x.reshape(int(height[0]), -1)
    return Trial(lambda: image.cumsum(1).cumsum(0), flat_sample)
