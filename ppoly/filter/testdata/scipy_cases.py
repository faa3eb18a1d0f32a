"""Writes scipy.json, what SciPy makes of a few small signals. Run it in this folder."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, signal

Values = NDArray[np.float64]

MODES = {"Zero": "grid-constant", "Clamp": "nearest", "Periodic": "grid-wrap", "Mirror": "mirror", "Reflect": "reflect"}
PADS: dict[str, Any] = {"Zero": "constant", "Clamp": "edge", "Reflect": "symmetric"}
PAD = 100


def prefilter(x: Values, degree: int, boundary: str) -> Values:
    """SciPy's filter stands in mirrors for Zero and Clamp, and is inexact for Reflect on short signals, so pad those."""
    if boundary not in PADS:
        return np.asarray(ndimage.spline_filter(x, degree, mode=MODES[boundary]))
    whole = ndimage.spline_filter(np.pad(x, PAD, PADS[boundary]), degree)
    return np.asarray(whole[(slice(PAD, -PAD),) * x.ndim])


def cases() -> list[dict[str, Any]]:
    random = np.random.default_rng(1)
    found: list[dict[str, Any]] = []

    def add(kind: str, x: Values, y: Values, **more: Any) -> None:
        found.append({"Kind": kind, "X": x.ravel().tolist(), "Y": y.ravel().tolist(), **more})

    x, image = random.integers(-9, 10, 12).astype(float), random.integers(-9, 10, (3, 4)).astype(float)
    for order in range(1, 9):
        a = signal.butter(order, 0.3)[1]
        before = random.integers(-9, 10, order).astype(float)
        weights = [0.5, *a[1:]]
        add("lfilter", x, signal.lfilter([0.5], a, x), Weights=weights)
        resumed = signal.lfilter([0.5], a, x, zi=signal.lfiltic([0.5], a, before[::-1]))[0]
        add("lfiltic", x, resumed, Weights=weights, Before=before.tolist())
    for boundary, mode in MODES.items():
        for degree in range(2, 6):
            for n in (2, 12):
                add("spline_filter", x[:n], prefilter(x[:n], degree, boundary), Degree=degree, Boundary=boundary)
        add("spline_filter 3x4", image, prefilter(image, 3, boundary), Degree=3, Boundary=boundary)
        for sigma in (0.7, 3.0, 20.0):
            blurred = ndimage.gaussian_filter1d(x, sigma, mode=mode, truncate=9)
            add("gaussian_filter1d", x, blurred, Sigma=sigma, Boundary=boundary)
    return found


if __name__ == "__main__":
    Path("scipy.json").write_text("[\n" + ",\n".join(json.dumps(case) for case in cases()) + "\n]\n")
