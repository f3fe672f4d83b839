import importlib.util
import sys

import pytest

from tests.support.projects import PLUGIN


@pytest.fixture
def hooks(project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    spec = importlib.util.spec_from_file_location(
        "plugin", PLUGIN / "__init__.py", submodule_search_locations=[str(PLUGIN)]
    )
    sys.modules["plugin"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    made = module.Hooks()
    yield made
    made.client.close()
