"""In one checkout, a finding belongs to the conversation whose call made it."""

import time

import pytest

from tests.support.agent import hidden
from tests.support.projects import ADR_PATH, BAD, adr

SNEAK = hidden(BAD, "src/n.py")


@pytest.fixture
def other(new_agent, project):
    return new_agent(project.root)


def test_the_other_is_neither_told_nor_held_and_commits_its_own_files(agent, other):
    assert agent.sh(SNEAK) == "catch"
    assert (other.write("src/mine.py", "x = 1\n"), other.sh("make"), other.held()) == ("allow", "allow", "")
    assert (other.sh("git add -A && git commit -qm all"), "src/n.py:1" in other.question) == ("approve", True)
    assert (other.sh("git add src/mine.py && git commit -qm mine"), other.exit_status) == ("allow", 0)
    assert (other.finish(), "src/n.py:1" in agent.finish()) == ("", True)


def test_a_write_belongs_to_the_call_that_is_running_though_the_other_looks_first(agent, other, project):
    call_id, _ = agent.start_shell("python3 generate.py")
    project.write({"src/n.py": BAD})
    time.sleep(0.05)
    assert (other.write("src/mine.py", "x = 1\n"), other.sh("make")) == ("allow", "allow")
    assert (agent.end(call_id), other.finish()) == ("catch", "")


def test_of_two_calls_at_once_the_one_that_names_the_file_has_it(agent, other, project):
    (naming, _), (unrelated, _) = agent.start_shell(SNEAK), other.start_shell("make")
    project.sh(SNEAK)
    assert (other.end(unrelated), agent.end(naming)) == ("allow", "catch")


def test_each_answers_for_its_own_line_of_one_file(agent, other):
    agent.sh(SNEAK)
    assert other.sh(hidden("legacy_client.get()", "src/n.py", append=True)) == "catch"
    assert ("line 2" in other.said, "line 1" in other.said) == (True, False)
    assert [line[:12] for line in agent.finish().splitlines()[1:-1]] == ["- src/n.py:1"]


def test_a_finding_stays_its_makers_after_that_conversation_ends(agent, other):
    agent.sh(SNEAK)
    agent.leave()
    assert (other.sh("make"), other.finish()) == ("allow", "")


def test_a_later_conversation_does_not_commit_an_open_finding_unasked(agent, new_agent, project):
    agent.sh(SNEAK)
    later = new_agent(project.root)
    assert (later.sh("git add -A && git commit -qm all"), later.finish()) == ("approve", "")


def test_one_conversations_approval_is_no_weakening_in_the_other(agent, other):
    call_id, _ = other.start_shell("make")
    agent.write(ADR_PATH, adr(), approving=True)
    assert (other.end(call_id), other.write("src/n.py", BAD), other.finish()) == ("allow", "allow", "")


def test_one_conversations_weakening_is_not_taken_for_a_persons_by_the_other(agent, other):
    assert agent.sh("ls adrs/* | xargs rm") == "catch"
    assert (other.write("src/n.py", BAD), other.finish()) == ("block", "")


def test_a_required_command_is_owed_by_the_one_that_made_the_change(new_agent, project):
    project.commit({ADR_PATH: adr("REQUIRE_COMMAND:\n    value: make\n    include_paths: [src/**]")})
    agent, other = new_agent(project.root), new_agent(project.root)
    agent.write("src/n.py", "x = 1\n")
    other.write("notes.md", "Text.\n")
    assert (bool(agent.held()), other.held(), other.sh("git add notes.md; git commit -m x")) == (True, "", "allow")
