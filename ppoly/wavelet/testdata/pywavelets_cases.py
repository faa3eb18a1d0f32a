"""Writes pywavelets.json: values computed by PyWavelets (MIT licence, https://pywavelets.readthedocs.io).

Run it in this folder.
"""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pywt  # type: ignore[import-untyped]

SPLINES = [(1, 3), (1, 5), (2, 2), (2, 4), (2, 6), (2, 8), (3, 1), (3, 3), (3, 5), (3, 7), (3, 9)]
NAMES = [f"db{n}" for n in (1, 2, 3, 4, 7, 12, 20, 38)] + [f"bior{m}.{n}" for m, n in SPLINES]
LEVEL = 16


def trimmed(taps: list[float]) -> list[float]:
    return [float(tap) for tap in np.trim_zeros(np.array(taps))]


def filters(name: str) -> dict[str, list[float]]:
    w = pywt.Wavelet(name)
    return {"Low": trimmed(w.rec_lo), "High": trimmed(w.rec_hi), "DualLow": trimmed(w.dec_lo[::-1])}


def functions(name: str) -> dict[str, list[float]]:
    """The values at every quarter from the left end of the support."""
    phi, psi, _ = pywt.Wavelet(name).wavefun(level=LEVEL)
    step = 2 ** (LEVEL - 2)
    return {"Phi": phi[::step].round(8).tolist(), "Psi": psi[::step].round(8).tolist()}


def transform(name: str) -> dict[str, list[float]]:
    signal = np.random.default_rng(1).normal(size=12).round(3)
    coarse, detail = pywt.dwt(signal, name, mode="zero")
    return {"Signal": signal.tolist(), "Coarse": trimmed(coarse), "Detail": trimmed(detail)}


def main() -> None:
    cases: dict[str, Any] = {
        "Source": f"PyWavelets {version('PyWavelets')}",
        "Filters": {name: filters(name) for name in NAMES + ["sym4", "coif2", "bior4.4"]},
        "Functions": {name: functions(name) for name in ("db2", "db4", "db7")},
        "Transforms": {name: transform(name) for name in ("db1", "bior1.3", "bior3.3")},
    }
    Path("pywavelets.json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
