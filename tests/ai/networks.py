"""The network of `wye.ai.network` in floating point, to hold the kernels to."""

import numpy as np

from wye.ai import network

ROUNDING = 16
"""How far the kernels' whole numbers may move a score: a sixteenth of a logit."""


def rows_of(layer, width=network.WIDTH):
    return np.array(network.shorts(layer)).reshape(-1, width)


def forward(weights, seen, owners):
    """Return the score of a position that a judge has described."""
    points = max(owners) + 1
    rows, pieces, terms, (stage,) = np.split(np.array(seen), [len(owners), len(owners) + points, -1])
    second = rows_of(weights.second).reshape(network.WIDTH, -1) / network.SECOND_ONE
    sums, pooled = np.zeros((points, network.WIDTH)), np.zeros(second.shape[1]).reshape(-1, network.WIDTH)
    np.add.at(sums, owners, rows_of(weights.first)[rows] / network.ONE)
    np.add.at(pooled, pieces, sums.clip(0, network.CEILING / network.POINT_ONE))
    upper = second @ pooled.ravel() + rows_of(weights.biases)[terms].sum(0) / network.ONE
    upper[1:] = upper[1:].clip(0)
    return network.LOGIT * upper @ rows_of(weights.last)[stage] / network.ONE
