"""The tool calls of `mneme benchmark`, which are spelt as Hermes spells them."""

from typing import Any

from mneme.hosts.hermes.calls import Place, predict_call
from mneme.predict.prediction import Prediction


def predict_scenario_call(tool: str, args: dict[str, Any], root: str) -> Prediction:
    return predict_call(tool, args, Place(root, root, root, root, "local"))
