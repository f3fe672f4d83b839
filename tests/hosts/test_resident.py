"""What a process that stays does ahead of time, and with what it finishes too late."""

import threading

import pytest

from mneme.hosts.runtime.resident import ResidentKeeper
from mneme.index.memory import memory_of
from tests.hosts.sessions import Claude
from tests.hosts.test_conduct import MAKE, UNFORESEEN
from tests.index.rules import decision, layers
from tests.support.projects import ADR_PATH, BAD, SCOPED_RULE, adr

LONG_AGO = 0.0


@pytest.fixture
def keeper(home):
    return ResidentKeeper(keeps_late_outcomes=True)


def session_in(folder, keeper):
    session = Claude(folder.root)
    session._keeper = keeper
    session.prompt()
    return session


def test_what_a_late_look_finds_is_told_after_the_next_call(project, keeper):
    session = session_in(project.commit(MAKE), keeper)
    call = session.running(UNFORESEEN)
    session.before(call)
    project.write({"src/o.py": BAD})
    with keeper.awaited_until(LONG_AGO):
        session.after(call)
    assert "src/o.py" in session.run("true").model
    assert "src/o.py" not in session.run("true").model


def test_a_question_that_came_too_late_approves_nothing(project, keeper):
    session, weakened = session_in(project, keeper), adr(SCOPED_RULE, status="Deprecated")
    call = session.writing(str(project.root / ADR_PATH), weakened)
    with keeper.awaited_until(LONG_AGO):
        assert session.before(call).action == "ask"
    project.write({ADR_PATH: weakened})
    session.after(call)
    assert session.run("git commit -am weaker").action != "allow"


def test_a_write_whose_refusal_came_too_late_is_caught(project, keeper):
    session = session_in(project, keeper)
    call = session.writing(str(project.root / "src/o.py"), BAD)
    with keeper.awaited_until(LONG_AGO):
        session.before(call)
    project.write({"src/o.py": BAD})
    assert "src/o.py" in session.after(call).model
    assert session.run("git add -A && git commit -m x").action == "deny"


def test_a_hold_that_came_too_late_is_not_the_one_hold(project, keeper):
    session = session_in(project.commit(MAKE), keeper)
    session.run(UNFORESEEN)
    with keeper.awaited_until(LONG_AGO):
        session.stop()
    assert session.stop().action == "hold"


@pytest.mark.parametrize(
    "rule",
    [
        layers(["app.web", "app.db"], indirect=True),
        {"FORBID_DEPENDENCY": {"value": "app.web", "indirect": True, "include_paths": ["app/db/**"]}},
        {"FORBID_CYCLES": {"value": "app/**"}},
    ],
)
def test_the_index_is_built_behind_the_prompt(folder, keeper, monkeypatch, rule):
    files = {"app/web.py": "import app.db.rows\n", "app/util.py": "import app.web\n", "app/db/rows.py": ""}
    session = session_in(folder.commit(decision(rule) | files), keeper)
    monkeypatch.setattr("gc.freeze", lambda: None)
    keeper.work_ahead()
    for thread in threading.enumerate():
        if thread.name == "mneme-ahead":
            thread.join()
    assert memory_of(str(folder.root)).files.keys() == files.keys()
    assert session.write("app/db/rows.py", "import app.util\n").action == "deny"
