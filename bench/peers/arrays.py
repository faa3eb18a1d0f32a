"""The peers of the vector kernels and the reductions. Sums go through BLAS, as products with a vector of ones."""

from common import Array, Peer, Trial, sample


def absolute(peer: Peer, x: Array) -> Trial:
    y = peer.xp.empty_like(x)
    return Trial(lambda: peer.xp.abs(x, out=y), sample)


def dot(peer: Peer, x: Array, y: Array) -> Trial:
    return Trial(lambda: x.dot(y), peer.xp.atleast_1d)


def product(_: Peer, values: Array, u: Array, v: Array) -> Trial:
    a = values.reshape(len(u), len(v))
    return Trial(lambda: a.dot(v), sample)


def transposed_product(_: Peer, values: Array, u: Array, v: Array) -> Trial:
    a = values.reshape(len(u), len(v))
    return Trial(lambda: u.dot(a), sample)


def row_sums(peer: Peer, values: Array, u: Array, v: Array) -> Trial:
    return product(peer, values, u, peer.xp.ones_like(v))


def column_sums(peer: Peer, values: Array, u: Array, v: Array) -> Trial:
    return transposed_product(peer, values, peer.xp.ones_like(u), v)


def fused_maximum(peer: Peer, values: Array, u: Array, v: Array) -> Trial:
    a = values.reshape(len(u), len(v))
    return Trial(lambda: peer.xp.abs(a * v).max(axis=1), sample)
