"""The peers' side of the benchmark. The Go command runs it, and sends each row's name and inputs."""

import importlib
import json
import sys
from typing import Any

import numpy as np
from common import Peer, Trial


def serve(request: dict[str, Any]) -> dict[str, Any]:
    peer = Peer(request["where"])
    inputs = [peer.xp.asarray(np.fromfile(path)) for path in request["files"]]
    module, function = request["work"].lower().split(".")
    trial: Trial = getattr(importlib.import_module(module), function)(peer, *inputs)
    return {
        "answer": trial.answer(trial.run()).tolist(),
        "seconds": peer.median_seconds(trial.run) if trial.timed else 0,
        "copy_seconds": peer.copy_seconds(request["bytes"]),
    }


if __name__ == "__main__":
    while line := sys.stdin.buffer.readline():
        try:
            reply = serve(json.loads(line))
        except Exception as error:  # noqa: BLE001 - one row's failure must not cost the others
            reply = {"failure": repr(error)}
        print(json.dumps(reply), flush=True)
