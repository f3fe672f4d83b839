"""Which runs of a required command count, and what the agent is told of the others."""

import os

import pytest

from tests.support.projects import ADR_PATH, adr

COMMIT = "git add -A && git commit -qm work"


@pytest.fixture
def start(folder, new_agent, tmp_path, monkeypatch):
    """An agent that has changed a file in each of two folders. The checkers fail while `../failing` exists."""
    (tmp_path / "bin").mkdir()
    for name in ("pytest", "pnpm", "make", "docker"):
        (tmp_path / "bin" / name).write_bytes(b'#!/bin/sh\ntest ! -e "${0%/*}/../failing"\n')
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")

    def start(value, *fields):
        rule = "\n    ".join([f"REQUIRE_COMMAND:\n    value: {value}", "include_paths: ['**/*.py']", *fields])
        members = {f"{name}/package.json": f'{{"name": "{name}"}}' for name in ("web", "api", "tools")}
        folder.commit({ADR_PATH: adr(rule), **members})
        agent = new_agent(folder.root)
        assert agent.write("web/a.py", "a = 1\n") == "allow"
        assert agent.write("api/b.py", "b = 1\n") == "allow"
        return agent

    return start


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("pytest -k one", "`-k` narrows it to a part. When you are done, run `pytest` as it is"),
        ("pytest web/a.py | tail", "`web/a.py` narrows it"),
        (
            "pytest 2>&1 | tail -5",
            "hides its exit status. Run it by itself or before `&&`, or begin the line with `set",
        ),
        ("cd tools && pytest", "it covers only tools/"),
        ("pytest --collect-only", "with `--collect-only` it checks nothing"),
    ],
)
def test_a_run_that_will_not_count_is_named_once(start, line, told):
    agent = start("pytest")
    agent.sh(line)
    assert "does not count as the `pytest` that ADR-0001 requires" in agent.said
    assert told in agent.said
    assert agent.sh(line) == "allow"
    assert agent.sh(COMMIT) == "block"


def test_a_run_in_the_background_is_named(start):
    agent = start("pytest")
    agent.sh("pytest", leaves_work_running=True)
    assert "Run it in the foreground" in agent.said


def test_nothing_is_said_of_a_part_when_nothing_is_owed(start):
    agent = start("pytest")
    assert agent.sh("set -o pipefail; pytest -q | tail") == "allow"
    assert agent.sh("pytest -k one") == "allow"
    assert agent.sh(COMMIT) == "allow"


def test_a_part_does_not_guard_a_commit(start):
    agent = start("pytest")
    assert agent.sh(f"pytest -k one && {COMMIT}") == "block"
    assert "The run in this line does not count: `-k` narrows it" in agent.said


def test_runs_count_for_their_own_folders(start):
    agent = start("pnpm test")
    assert agent.sh(f"pnpm -C web test && {COMMIT}") == "block"
    assert "api/b.py" in agent.said
    assert "web/a.py" not in agent.said
    agent.sh("cd web && pnpm test")
    assert agent.sh(f"pnpm --filter api test && {COMMIT}") == "allow"


def test_a_rule_that_names_its_folder_is_settled_there_for_all_its_scope(start):
    agent = start("make -C tools check")
    agent.sh("make check")
    assert "it runs in another folder" in agent.said
    assert agent.sh("cd tools && make check") == "allow"
    assert agent.sh(COMMIT) == "allow"


def test_a_rule_may_allow_a_part_in_any_folder(start):
    agent = start("pytest", "partial: allow")
    assert agent.sh("cd tools && pytest -k one") == "allow"
    assert agent.sh(COMMIT) == "allow"


def test_a_run_in_a_container_guards_a_commit_and_a_push(start, folder):
    agent = start("make check")
    folder.sh("git init -q --bare ../origin && git remote add origin ../origin && git push -qu origin main")
    assert agent.sh(f"docker compose exec web make check && {COMMIT} && git push -q") == "allow"
    assert agent.exit_status == 0


def test_a_later_failure_undoes_a_pass_and_the_refusal_says_so(start, folder):
    agent = start("pytest")
    agent.sh("pytest")
    folder.sh("touch ../failing")
    agent.sh("cd . && timeout 9 pytest")
    folder.sh("rm ../failing")
    agent.sh("pytest -k one")
    assert agent.sh(COMMIT) == "block"
    assert "`pytest` has not passed on it: its last run failed" in agent.said
    agent.sh("pytest")
    assert agent.sh(COMMIT) == "allow"


def test_a_failure_that_may_be_another_commands_undoes_nothing(start):
    agent = start("pytest")
    agent.sh("pytest")
    agent.sh("pytest && git show no-such-commit")
    assert agent.exit_status != 0
    assert agent.sh(COMMIT) == "allow"


@pytest.mark.parametrize(
    "calls",
    [
        ["git stash -u && pytest && git stash pop"],
        ["git stash -u", "pytest", "git stash pop"],
    ],
)
def test_a_run_without_the_agents_work_settles_nothing(start, calls):
    agent = start("pytest")
    for call in calls:
        agent.sh(call)
    assert agent.sh(COMMIT) == "block"
    assert agent.sh(f"git stash -u && pytest && git stash pop && {COMMIT}") == "block"
    assert agent.sh(f"git stash -u && git stash pop && pytest && {COMMIT}") == "allow"


def test_a_failure_without_the_agents_work_undoes_nothing(start, folder):
    agent = start("pytest")
    agent.sh("pytest")
    folder.sh("touch ../failing")
    for call in ("git stash -u", "pytest", "git stash pop"):
        agent.sh(call)
    assert agent.sh(COMMIT) == "allow"


def test_a_run_counts_for_a_file_that_a_person_has_edited_too(start, folder):
    agent = start("pytest")
    folder.write({"web/a.py": "a = 1\nb = 2\n"})
    agent.sh("pytest")
    folder.write({"web/a.py": "a = 1\nb = 3\n"})
    assert agent.sh(COMMIT) == "allow"


def test_a_tested_commit_is_pushed_while_later_work_is_untested(start, folder):
    folder.sh("git init -q --bare ../origin.git")
    agent = start("pytest")
    assert agent.sh(f"pytest && {COMMIT}") == "allow"
    assert agent.write("web/a.py", "a = 2\n") == "allow"
    assert agent.sh("git push -q ../origin.git main") == "allow"


def test_what_one_conversation_left_untested_is_owed_in_the_next(start, folder, new_agent):
    start("pytest").leave()
    second = new_agent(folder.root)
    assert second.held() == ""
    assert second.sh(COMMIT) == "approve"
    assert "pytest" in second.question
    second.sh("pytest")
    assert new_agent(folder.root).sh(COMMIT) == "allow"


def test_what_a_person_has_edited_since_is_not_owed_in_the_next(start, folder, new_agent):
    start("pytest").leave()
    folder.write({"web/a.py": "a = 2\n", "api/b.py": "b = 2\n"})
    assert new_agent(folder.root).sh(COMMIT) == "allow"
