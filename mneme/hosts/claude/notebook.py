"""Replacing, inserting or deleting one cell of a Jupyter notebook."""

import json
from collections.abc import Mapping
from typing import Any

from mneme.errors import WillNotApply


def edited(text: str, call: Mapping[str, Any]) -> str:
    """The notebook after a call with `cell_id`, `new_source`, and perhaps `cell_type` and `edit_mode`."""
    try:
        notebook = json.loads(text)
        _edit(notebook["cells"], call)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise WillNotApply("the notebook or the cell to edit is not as expected") from error
    return json.dumps(notebook, indent=1, ensure_ascii=False)


def _edit(cells: list[dict[str, Any]], call: Mapping[str, Any]) -> None:
    mode = call.get("edit_mode") or "replace"
    if mode == "insert":
        place = _index(cells, call["cell_id"]) + 1 if call.get("cell_id") else 0
        cells.insert(
            place, {"cell_type": call.get("cell_type") or "code", "source": call["new_source"], "metadata": {}}
        )
    elif mode == "delete":
        del cells[_index(cells, call["cell_id"])]
    else:
        cell = cells[_index(cells, call["cell_id"])]
        cell["source"] = call["new_source"]
        if cell["cell_type"] == "code":
            cell.update(execution_count=None, outputs=[])
        cell["cell_type"] = call.get("cell_type") or cell["cell_type"]


def _index(cells: list[dict[str, Any]], cell_id: str) -> int:
    """A cell is named by its id, or by its place, as in `cell-3`."""
    ids = [cell.get("id") for cell in cells]
    return ids.index(cell_id) if cell_id in ids else int(cell_id.removeprefix("cell-"))
