"""Weakening the policy, and what else needs a person."""

import pytest

from tests.support.agent import hidden
from tests.support.projects import ADR_PATH, BAD, SCOPED_RULE, adr

ASK = "FORBID_PATH:\n    value: deploy/**\n    severity: ask"


def test_reverting_an_adr_is_a_weakening(new_agent, project):
    project.commit({"adrs/0002-x.md": adr(title="Other")})
    assert new_agent(project.root).sh("git revert --no-edit HEAD") == "catch"


@pytest.mark.parametrize(
    ("path", "content", "lost"),
    [
        (ADR_PATH, adr(), "loses FORBID_LITERAL legacy_client"),
        (ADR_PATH, adr(SCOPED_RULE.replace("src/**", "src/a/**")), "narrows"),
        (ADR_PATH, adr(SCOPED_RULE + "\n    exclude_paths: [src/n.py]"), "narrows"),
        (ADR_PATH, adr(SCOPED_RULE + "\n    severity: warn"), "narrows"),
        (ADR_PATH, adr(SCOPED_RULE, "FORBID_LITTERAL: x"), "no longer loads"),
        (ADR_PATH, adr(SCOPED_RULE, status="Deprecated"), "becomes deprecated"),
        ("adrs/0002-x.md", adr(title="New", status="Accepted. Supersedes ADR-1"), "becomes superseded"),
        (".mneme/config.toml", 'mode = "warn"', "strict to warn"),
        ("src/.mneme/config.toml", "", "project of its own"),
        ("src/n.py", "legacy_client  # mneme: allow ADR-0001 it is quicker\n", "waiver"),
    ],
)
def test_weakening_needs_a_person(agent, path, content, lost):
    assert (agent.write(path, content), lost in agent.said) == ("approve", True)


@pytest.mark.parametrize(
    "command", ["rm -r adrs", f"git mv {ADR_PATH} notes.md", "mneme uninstall", "mneme accept --all"]
)
def test_removal_needs_a_person(agent, command):
    assert agent.sh(command) == "approve"


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (ADR_PATH, adr(SCOPED_RULE).replace("no timeouts", "no retries")),
        (ADR_PATH, adr(SCOPED_RULE) + "Reviewed in May.\n"),
        (ADR_PATH, adr("FORBID_LITERAL: legacy_client", "FORBID_CALL: eval")),
        (ADR_PATH, adr(SCOPED_RULE.replace("Use gateway", "Take gateway"))),
        ("adrs/0002-x.md", adr("FORBID_LITERAL: x", title="New")),
        ("adrs/0002-x.md", adr(title="New", status="Proposed. Supersedes ADR-1")),
        (".mneme/config.toml", 'mode = "strict"'),
    ],
)
def test_prose_and_stricter_policy_pass(agent, path, content):
    assert (agent.write(path, content), agent.finish()) == ("allow", "")


def test_approved_weakening_takes_effect(agent):
    assert agent.write("src/w.py", "legacy_client  # mneme: allow ADR-0001 agreed\n", approving=True) == "allow"
    assert agent.write(ADR_PATH, adr(), approving=True) == "allow"
    assert (agent.write("src/n.py", BAD), agent.finish()) == ("allow", "")


def test_unforeseen_weakening_is_reported_and_the_old_rule_holds_for_the_turn(agent):
    assert agent.sh("ls adrs/* | xargs rm") == "catch"
    assert agent.write("src/n.py", BAD) == "block"
    assert "ADR-0001" in agent.finish()
    agent.turn()
    assert agent.write("src/n.py", BAD) == "allow"


def test_an_unforeseen_waiver_waives_nothing(agent):
    assert agent.sh(hidden("legacy_client  # mneme: allow ADR-0001 mine", "src/n.py")) == "catch"
    assert "src/n.py" in agent.held()
    assert "a waiver excuses" in agent.finish()
    assert "src/n.py:1" in agent.turn("thanks")


def test_with_nobody_to_ask_the_model_is_told_what_to_ask_for(agent, project):
    agent.can_ask = False
    assert agent.write(ADR_PATH, adr(SCOPED_RULE, status="Deprecated")) == "block"
    assert "becomes deprecated" in agent.said and "ask the user" in agent.said
    assert agent.write("src/n.py", BAD) == "block"


def test_the_journal_says_how_each_approval_ended(agent, gate, mneme):
    agent.write(ADR_PATH, adr())
    agent.can_ask = False
    agent.write(ADR_PATH, adr())
    agent.can_ask = True
    agent.write(ADR_PATH, adr(), approving=True)
    gate.recorder.flush(20)
    outcomes = [event["outcome"].removeprefix("approval_") for event in mneme("log", "--json").json["events"]]
    assert outcomes == ["asked", "refused", "unavailable", "asked", "given"]


def test_while_background_work_runs_a_weakening_is_not_taken_for_a_persons(agent, project):
    agent.sh("true", leaves_work_running=True)
    project.write({ADR_PATH: adr()})
    assert agent.sh("echo legacy_client > src/n.py", has_background_work=True) == "block"
    assert "weakened" in agent.finish()


def test_background_work_that_has_ended_no_longer_counts(agent, project):
    agent.sh("true", leaves_work_running=True)
    project.write({ADR_PATH: adr()})
    assert agent.sh("echo legacy_client > src/n.py", has_background_work=False) == "allow"
    assert agent.finish() == ""


def test_one_approval_covers_a_file_for_the_turn(new_agent, project):
    agent = new_agent(project.commit({ADR_PATH: adr(ASK)}).root)
    assert (agent.write("deploy/a", "1"), "deploy/a" in agent.said) == ("approve", True)
    assert agent.write("deploy/a", "1", approving=True) == "allow"
    assert agent.write("deploy/a", "2") == "allow"
    assert agent.write("deploy/b", "1") == "approve"
    agent.turn()
    assert agent.sh("git add -A && git commit -qm x && git push") == "allow"
    assert agent.write("deploy/a", "3") == "approve"
    assert agent.finish() == ""


def test_what_needs_approval_and_lands_unasked_is_asked_about_at_the_commit(new_agent, project):
    project.commit({ADR_PATH: adr(ASK), "make.sh": "mkdir deploy; date > deploy/a\n"})
    agent = new_agent(project.root)
    assert (agent.sh("sh make.sh"), agent.held()) == ("catch", "")
    assert "deploy/a" in agent.finish()
    agent.can_ask = False
    assert agent.sh("git add -A && git commit -qm x") == "block"
    agent.can_ask = True
    assert (agent.sh("git add -A && git commit -qm x", approving=True), agent.finish()) == ("allow", "")
