"""Configures nbconvert to keep, beside this file, a record of the cell that fails.

nbconvert saves nothing of a notebook that fails, and does not say which cell it was.
"""

import json
from pathlib import Path
from typing import Any

RECORD = Path(__file__).with_name("cell.json")


def record(cell: dict[str, Any], cell_index: int) -> None:
    RECORD.write_text(json.dumps({"number": cell_index + 1, "cell": cell}))


def started(cell: dict[str, Any], cell_index: int) -> None:
    """Record the cell, less its old outputs, in case the kernel dies in it."""
    record({**cell, "outputs": []}, cell_index)


def ended(cell: dict[str, Any], cell_index: int, execute_reply: dict[str, Any]) -> None:
    tolerated = "raises-exception" in cell["metadata"].get("tags", [])
    if execute_reply["content"]["status"] == "error" and not tolerated:
        record(cell, cell_index)
    else:
        RECORD.unlink()


executor = globals()["get_config"]().ExecutePreprocessor
executor.on_cell_execute = started
executor.on_cell_executed = ended
executor.record_timing = False
executor.timeout = None
# By default nbclient waits 4 s for the rest of a cell's output, and then goes on without it.
executor.iopub_timeout = 600
executor.raise_on_iopub_timeout = True
executor.startup_timeout = 600  # the kernel may compile its GPU probe first
