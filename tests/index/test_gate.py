"""Rules about the graph, one call of an agent at a time."""

import itertools

import pytest

from mneme import limits
from mneme.gate.events import Action, CallEnded, CallStarting, Origin, PromptSubmitted
from mneme.gate.keeper import Gatekeeper
from mneme.gate.storage.store import Store
from mneme.hosts.scenarios import predict_scenario_call
from mneme.index import background
from mneme.predict.prediction import Prediction
from mneme.workspace.disk_tree import DiskTree
from tests.index.rules import decision, layers

CHAINS = layers(["app.web", "app.db"], indirect=True)
CIRCLES = {"FORBID_CYCLES": {"value": "app/**"}}
APP = {"app/__init__.py": "", "app/web.py": "", "app/db/__init__.py": "", "app/util.py": "import app.web\n"}
ROWS = "def rows():\n    found = app.util.load()\n    return sorted(found)\n"
CELLS = "def cells():\n    first = app.util.load()\n    return first[0]\n"


class Agent:
    def __init__(self, folder, saved_in):
        self._folder, self._calls = folder, itertools.count()
        self._keeper = Gatekeeper(Store(str(saved_in)))
        self._origin = Origin("test", str(folder.root), mode="strict")
        self._keeper.handle(PromptSubmitted(self._origin, ""))

    def write(self, path, text, also=None):
        """("block" | "catch" | "allow", what the model reads)."""
        call = str(next(self._calls))
        prediction = predict_scenario_call("write_file", {"path": path, "content": text}, str(self._folder.root))
        if also:
            prediction = Prediction.unknown("a script")
        self.before = self._keeper.handle(CallStarting(self._origin, call, "write_file", prediction))
        if self.before.action is Action.DENY:
            return "block", self.before.message
        self._folder.write({path: text, **(also or {})})
        message = self._keeper.handle(CallEnded(self._origin, call, "write_file")).message
        return ("catch" if "ADR-0001" in message else "allow"), message


@pytest.fixture
def start(folder, tmp_path):
    return lambda rule, files: Agent(folder.commit(decision(rule) | APP | files), tmp_path / "saved")


def test_a_block_shows_the_chain_and_what_to_do(start):
    outcome, message = start(CHAINS, {}).write("app/db/rows.py", "import app.util\n")
    assert outcome == "block"
    assert "app/db/rows.py -> app/util.py -> app/web.py" in message
    assert "the layers, highest first, are `app.web`, then `app.db`" in message
    assert "Move what is needed into app.db" in message


def test_the_start_of_an_old_chain_can_be_split_in_two_calls(start):
    agent = start(CHAINS, {"app/db/rows.py": f"import app.util\n{ROWS}{CELLS}"})
    assert agent.write("app/db/cells.py", f"import app.util\n{CELLS}")[0] != "block"
    assert agent.write("app/db/rows.py", f"import app.util\n{ROWS}")[0] == "allow"
    assert agent.write("app/db/other.py", "import app.util\nvalue = app.util.load()\n")[0] == "block"


def test_a_file_on_an_old_circle_can_be_renamed_in_several_calls(start):
    agent = start(CIRCLES, {"app/a.py": f"import app.b\n{ROWS}", "app/b.py": "import app.a\n"})
    assert agent.write("app/new.py", f"import app.b\n{ROWS}")[0] == "allow"
    assert agent.write("app/b.py", "import app.new\n")[0] == "allow"


def test_a_file_on_an_old_circle_can_be_split_in_two_calls(start):
    agent = start(CIRCLES, {"app/a.py": f"import app.b\n{ROWS}{CELLS}", "app/b.py": "import app.a\n"})
    assert agent.write("app/cells.py", f"import app.b\n{CELLS}")[0] == "allow"
    assert agent.write("app/a.py", f"import app.b\nfrom app.cells import cells\n{ROWS}")[0] == "allow"
    assert agent.write("app/web.py", "import app.util\n")[0] == "block"


def test_a_chain_that_was_not_foreseen_is_caught_outside_the_scope(start, folder):
    rule = {"FORBID_DEPENDENCY": {"value": "requests", "indirect": True, "include_paths": ["app/db/**"]}}
    agent = start(rule, {"app/db/rows.py": "import app.util\n"})
    assert agent.write("app/util.py", "import requests\n")[0] == "block"
    outcome, message = agent.write("notes.md", "", also={"app/util.py": "import requests\n"})
    assert outcome == "catch"
    assert "app/db/rows.py -> app/util.py -> requests" in message


def test_what_cannot_be_checked_in_time_is_said_and_caught_later(start, folder, monkeypatch):
    agent = start(CHAINS, {})
    with monkeypatch.context() as patched:
        patched.setattr(limits, "INDEX_SECONDS", -1)
        assert agent.write("app/db/direct.py", "import app.web\n")[0] == "block"
        assert agent.write("app/db/rows.py", "import app.util\n")[0] == "allow"
        assert "the index of imports is still being built" in repr(agent.before)
    background.build(DiskTree(str(folder.root))).join()
    outcome, message = agent.write("notes.md", "")
    assert outcome == "catch"
    assert "app/db/rows.py -> app/util.py -> app/web.py" in message
