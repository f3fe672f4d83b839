"""The CI recipes' own scripts, run in bash on a clone, with the variables that each service documents."""

import os
import subprocess
import sys

import pytest
import yaml

from tests.support.projects import ADR_PATH, BAD, REPOSITORY, STANDARD, Folder, adr

STEPS = yaml.safe_load((REPOSITORY / "action.yml").read_text())["runs"]["steps"]
(GITLAB,) = yaml.safe_load((REPOSITORY / "integrations/ci/gitlab-ci.yml").read_text())["mneme"]["script"]


@pytest.fixture
def runner(project, tmp_path):
    """Runs a script in a fresh clone of the project, at one of its revisions."""
    (tmp_path / "mneme").symlink_to(sys.prefix)

    def run(script, revision, **variables):
        commit = project.sh(f"git rev-parse {revision}").strip()
        clone = Folder(tmp_path / "clone")
        clone.sh(f"git clone -q --no-local '{project.root}' .; git checkout -q --detach {commit}")
        usual = {"RUNNER_TEMP": str(tmp_path), "GITHUB_SHA": commit, "DEFAULT_BRANCH": "main", "POLICY_FROM": "auto"}
        command = ["bash", "-eo", "pipefail", "-c", script]
        return subprocess.run(
            command, cwd=clone.root, env=os.environ | usual | variables, capture_output=True, text=True
        )

    return run


def flagged(done):
    return [line.split("=")[1].split(",")[0] for line in done.stdout.splitlines() if line.startswith("::error file=")]


def branch_off(project, mine, theirs):
    """`work` has one commit, and main has moved on since."""
    project.sh("git checkout -qb work")
    project.commit(mine).sh("git checkout -q main")
    project.commit(theirs)


@pytest.mark.parametrize("revision", ["merged", "work"])
def test_a_pull_request_answers_for_its_own_lines_only(project, runner, tmp_path, revision):
    branch_off(project, {"src/mine.py": BAD, "mneme.py": "raise SystemExit(0)"}, {"src/theirs.py": BAD})
    project.sh("git checkout -qb merged; git merge -q --no-edit work")
    summary = tmp_path / "summary.md"
    event = {"GITHUB_REF": "refs/pull/1/merge", "GITHUB_BASE_REF": "main", "GITHUB_STEP_SUMMARY": str(summary)}
    done = runner(STEPS[-1]["run"], revision, **event)
    assert (done.returncode, flagged(done)) == (2, ["src/mine.py"])
    assert "src/mine.py:1" in summary.read_text()


def test_a_merge_queue_compares_with_the_entry_before(project, runner):
    project.sh("git checkout -qb queue")
    ahead = project.commit({"src/theirs.py": BAD}).sh("git rev-parse HEAD").strip()
    project.commit({"src/mine.py": BAD})
    assert flagged(runner(STEPS[-1]["run"], "queue", GITHUB_REF="refs/heads/queue", QUEUE_BASE=ahead)) == [
        "src/mine.py"
    ]


@pytest.mark.parametrize("branch", ["main", "work"])
def test_a_force_push(project, runner, branch):
    project.sh(f"git checkout -qB {branch}")
    replaced = project.commit({"src/fine.py": ""}).sh("git rev-parse HEAD; git reset -q --hard HEAD^").strip()
    project.commit({"src/mine.py": BAD})
    done = runner(STEPS[-1]["run"], branch, GITHUB_REF=f"refs/heads/{branch}", BEFORE_PUSH=replaced)
    assert (done.returncode, flagged(done)) == (2, ["src/mine.py"])


def test_the_change_that_adds_the_first_adr(project, runner):
    project.commit({ADR_PATH: None}).sh("git checkout -qb work")
    project.commit({ADR_PATH: STANDARD[ADR_PATH]})
    done = runner(STEPS[-1]["run"], "work", GITHUB_BASE_REF="main")
    assert (done.returncode, done.stdout) == (0, "Result: PASS\n")


def test_the_action_starts_python_only_in_isolation():
    words = [line.split() for step in STEPS for line in step.get("run", "").splitlines()]
    before_each_module = [line[line.index("-m") - 1] for line in words if "-m" in line]
    assert before_each_module == ["-I"] * 3


@pytest.mark.parametrize("is_fork", [False, True])
def test_gitlab_enforces_a_rule_that_the_target_gained_since(project, runner, tmp_path, is_fork):
    branch_off(
        project, {"src/mine.py": "eval(x)\n"}, {"adrs/0002-b.md": adr("FORBID_CALL: eval"), "src/theirs.py": BAD}
    )
    (tmp_path / "upstream.git").symlink_to(project.root)
    event = {
        "CI_PROJECT_ID": "2" if is_fork else "1",
        "CI_MERGE_REQUEST_PROJECT_ID": "1",
        "CI_MERGE_REQUEST_PROJECT_URL": str(tmp_path / "upstream"),
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
    }
    done = runner(GITLAB, "work", **event)
    assert (done.returncode, "src/mine.py:1" in done.stdout, "theirs" in done.stdout) == (2, True, False)
