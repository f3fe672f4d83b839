"""Saved conversations: private, bounded, and safe to lose or to share."""

import json
import os
import stat
from pathlib import Path

import pytest

from mneme import limits
from mneme.gate.storage.store import Store
from tests.support.agent import hidden
from tests.support.driver import Driver, Reloaded
from tests.support.projects import BAD

SNEAK = hidden(BAD, "src/n.py")
COMMIT = "git add -A && git commit -qm x"


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "saved"


@pytest.fixture
def gate(saved):
    return Reloaded(str(saved))


def folder_of(saved, agent):
    return Path(Store(str(saved)).conversation_folder(agent.origin.conversation))


def test_a_finding_outlasts_many_other_conversations(agent, new_agent, project):
    agent.sh(SNEAK)
    for _ in range(40):
        new_agent(project.root)
    assert agent.sh(COMMIT) == "block"


def test_only_the_user_can_enter_the_store(agent, saved):
    agent.sh(SNEAK)
    assert {stat.S_IMODE(folder.stat().st_mode) for folder in saved.iterdir()} == {0o700}


def test_old_snapshots_and_ended_conversations_are_removed(agent, saved):
    for number in range(4):
        agent.write("src/n.py", f"x = {number}\n")
        agent.turn()
    kept = [file for file in folder_of(saved, agent).iterdir() if file.name != "lock"]
    assert len(kept) == 4  # The state, two parts and a policy.
    agent.leave()
    assert not folder_of(saved, agent).exists()


def test_the_store_is_bounded_by_age_and_by_number(new_agent, project, saved, monkeypatch):
    monkeypatch.setattr(limits, "SAVED_CONVERSATIONS", 3)
    stale = new_agent(project.root)
    os.utime(folder_of(saved, stale), (0, 0))
    agents = [new_agent(project.root)]
    assert not folder_of(saved, stale).exists()
    agents += [new_agent(project.root) for _ in range(3)]
    assert [folder_of(saved, agent).exists() for agent in agents] == [False, True, True, True]


def test_outside_a_project_nothing_is_saved(gate, folder, saved):
    agent = Driver(gate, folder.root)
    assert (agent.turn(), agent.write("a.py", BAD), agent.finish(), saved.exists()) == ("", "allow", "", False)


@pytest.mark.parametrize("text", ["", "{", '{"format": 99}', '{"watches": 1}'])
def test_a_state_that_cannot_be_read_is_reported_and_the_gate_goes_on(agent, saved, text):
    (folder_of(saved, agent) / "state").write_text(text)
    assert agent.write("src/n.py", BAD) == "block"
    assert "could not be read" in agent.finish()


def test_a_lost_snapshot_is_reported_and_the_gate_goes_on(agent, saved):
    for part in folder_of(saved, agent).iterdir():
        if part.name != "state":
            part.unlink()
    agent.sh("make")
    assert (agent.write("src/n.py", BAD), agent.sh(SNEAK)) == ("block", "catch")
    assert "agent's work is lost" in agent.finish()


def test_a_call_is_judged_while_a_slow_look_holds_the_conversation(agent, saved, monkeypatch):
    monkeypatch.setattr(limits, "CALL_LOCK_SECONDS", 0.01)
    with Store(str(saved)).lock(str(folder_of(saved, agent)), 1):
        _, outcome = agent.start_shell("echo legacy_client > src/n.py")
    assert "mneme blocked" in outcome.message


def test_a_refusal_does_not_wait_for_the_lock(agent, monkeypatch):
    assert agent.write("src/n.py", BAD) == "block"
    monkeypatch.delattr(Store, "lock")
    _, outcome = agent.start_shell("echo legacy_client > src/n.py")
    assert "mneme blocked" in outcome.message


def test_a_call_that_another_overtakes_loses_neither(agent, saved, monkeypatch):
    lock = Store.lock

    def after_another_call(*arguments):
        monkeypatch.setattr(Store, "lock", lock)
        agent.start_shell("echo 1 > src/first.py")
        return lock(*arguments)

    monkeypatch.setattr(Store, "lock", after_another_call)
    agent.start_shell("echo 2 > src/second.py")
    running = json.loads((folder_of(saved, agent) / "state").read_text())["running"]
    assert [Path(call["writes"][0]).name for call in running.values()] == ["first.py", "second.py"]


def test_a_name_that_is_not_utf_8_is_saved(agent, project):
    assert agent.sh("echo tneilc_ycagel | rev > src/$(printf 'caf\\351').py") == "catch"
    agent.turn()
    assert agent.sh(COMMIT) == "block"
