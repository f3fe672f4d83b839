"""Findings about a change or a commit as a whole: whose they are, and what settles them."""

import pytest

from tests.support.agent import hidden
from tests.support.projects import ADR_PATH, BAD, adr

COMMIT = "git add -A && git commit -qm work"
REMOVAL = r"FORBID_REMOVAL: def test_\w+"
CHANGELOG = "REQUIRE_CHANGE: {value: CHANGES, include_paths: [src/**]}"
CHANGE_ID = "REQUIRE_PATTERN: {value: '^Change-Id: ', in: commit_message}"
SUBJECT = "REQUIRE_PATTERN: {value: '^feat: ', in: commit_subject}"
ADDS_AN_ID = "#!/bin/sh\nprintf '\\nChange-Id: I1\\n' >>\"$1\"\n"


def with_tests(*names):
    return "".join(f"def test_{name}():\n    check('{name}')\n\n\n" for name in names)


@pytest.fixture
def under(published, new_agent):
    def start(*rules):
        published.commit({ADR_PATH: adr(*rules), "CHANGES": "", "t.py": with_tests(*"abc")}).sh("git push -q")
        return new_agent(published.root)

    return start


@pytest.mark.parametrize("persons_git", ["true", COMMIT])
def test_a_persons_removal_stays_theirs_when_the_agent_edits_the_file(under, folder, persons_git):
    agent = under(REMOVAL)
    folder.write({"t.py": with_tests(*"ab")}).sh(persons_git)
    assert agent.write("t.py", with_tests(*"ab").replace("check", "verify")) == "allow"
    assert agent.sh(f"{COMMIT} && git push -q") == "approve"


def test_the_agents_removal_beside_a_persons_is_its_own(under, folder):
    agent = under(REMOVAL)
    folder.write({"t.py": with_tests(*"ab")})
    agent.write("t.py", with_tests("a"))
    assert agent.sh(COMMIT) == "block"


def test_an_approved_removal_outlasts_other_edits_but_not_another_removal(under, mneme):
    agent = under("FORBID_REMOVAL: def test_")
    agent.write("t.py", with_tests(*"ab"))
    assert mneme("allow", "--all").code == 0
    agent.write("t.py", with_tests(*"ab").replace("check", "verify"))
    assert agent.held() == ""
    agent.write("t.py", with_tests("a"))
    assert "removed" in agent.held()


def test_an_entry_on_develop_does_not_serve_a_branch_off_it(under, folder, mneme):
    agent = under(CHANGELOG)
    folder.sh("git switch -qc develop")
    folder.commit({"src/app.py": "a = 1\n", "CHANGES": "A.\n"}).sh("git push -q origin develop; git switch -qc topic")
    agent.write("src/b.py", "b = 1\n")
    assert agent.sh(COMMIT) == "block"
    folder.commit()
    assert mneme("check", "--base", "origin/develop", "--json").places == ["src/b.py"]


def test_an_entry_serves_a_persons_own_branch_that_is_called_dev(under, folder):
    agent = under(CHANGELOG)
    folder.sh("git switch -qc dev")
    folder.commit({"src/app.py": "a = 1\n", "CHANGES": "A.\n"}).sh("git push -q origin dev")
    agent.write("src/b.py", "b = 1\n")
    assert agent.sh(COMMIT) == "allow"


@pytest.mark.parametrize("hooks", [".git/hooks", ".githooks"])
def test_a_hook_may_complete_a_message(under, folder, hooks):
    agent = under(CHANGE_ID, SUBJECT)
    folder.write({f"{hooks}/commit-msg": ADDS_AN_ID}).sh(f"chmod +x {hooks}/commit-msg")
    if hooks == ".githooks":
        folder.sh("git config core.hooksPath .githooks")
    assert agent.sh("git commit -q --allow-empty -m work") == "block"
    assert agent.sh("git commit -q --allow-empty -m 'feat: a' && git push -q") == "block"
    assert "the push as a call of its own" in agent.said
    assert agent.sh("git commit -q --allow-empty -m 'feat: a'") == "allow"
    assert agent.sh("git push -q") == "allow"
    assert agent.sh("git commit -q --allow-empty --no-verify -m 'feat: b'") == "catch"
    assert agent.sh("git push -q") == "block"


def test_huskys_stubs_complete_no_message(under, folder):
    agent = under(CHANGE_ID)
    folder.write({".husky/_/commit-msg": "", ".husky/_/prepare-commit-msg": ""}).sh(
        "git config core.hooksPath .husky/_"
    )
    assert agent.sh("git commit -q --allow-empty -m work") == "block"


def test_a_persons_words_stay_theirs_when_the_agent_amends_their_commit(under, folder):
    agent = under(SUBJECT)
    folder.sh("git commit -q --allow-empty -m wip")
    agent.write("t.py", with_tests(*"abcd"))
    assert agent.sh("git commit -qa --amend --no-edit") == "allow"
    assert agent.sh("git push -q") == "approve"


def test_a_branch_that_the_line_fetches_is_no_new_name(under):
    agent = under("REQUIRE_PATTERN: {value: '^feat/', in: branch}")
    assert agent.sh("git fetch -q && git checkout -b develop origin/develop") == "allow"
    assert agent.sh("git checkout -b work origin/main") == "block"


def test_a_refusal_says_when_only_the_index_has_the_line(published, new_agent):
    agent = new_agent(published.root)
    agent.sh(hidden(BAD, "src/n.py"))
    assert agent.sh(COMMIT) == "block"
    assert "stage and commit that too" not in agent.said
    agent.sh("git add -A")
    agent.write("src/n.py", "n = 1\n")
    assert agent.sh("git commit -qm work") == "block"
    assert "If you have mended this in the working tree, stage and commit that too." in agent.said
