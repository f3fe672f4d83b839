"""Rules about commit messages, branch names and pull requests: in a command, in a hook and in CI."""

import json
import subprocess

import pytest

from mneme import Gate
from tests.support.projects import ADR_PATH, Folder, adr

RULES = adr(
    "REQUIRE_PATTERN: {value: '^(feat|fix): ', in: [commit_subject, pr_title]}",
    "FORBID_PATTERN: {value: '(?i)^co-authored-by:', in: commit_message}",
    "REQUIRE_PATTERN: {value: '^(feat|fix)/[a-z]+$', in: branch}",
    "REQUIRE_PATTERN: {value: '^## Why$', in: pr_body}",
    "FORBID_LITERAL: {value: TODO, in: pr_body, ignore_comments: true}",
)
COMMANDS = {
    "<commit>": [
        "git commit -m wip",
        "git commit -qamwip",
        "git commit --message=wip -m 'feat: only in the body'",
        "git -C docs -c user.name=a commit -m wip",
        "git commit -s -m wip",
        "git commit -m 'Merge the two parsers'",
        "git commit -F bad.txt",
        "printf wip > new.txt; git commit --file new.txt",
        "echo wip | git commit -F -",
        "git commit -F - <<'EOF'\nfeat: a\n\nCo-Authored-By: A\nEOF",
        "git commit -m \"$(cat <<'EOF'\nfeat: a\n\nCo-authored-by: A\nEOF\n)\"",
        "git commit --amend --no-edit --trailer co-authored-by=A",
        "git commit -m \"$(./describe)\" -m 'Co-authored-by: A'",
        "git commit --mess wip",
        "git merge --no-commit theirs && git commit -m 'Bring it in' && git commit -m wip",
        "git merge --squash --no-commit theirs && git commit -m wip",
        "gh pr merge 7 --squash --subject wip",
        "gh pr merge 7 -sb 'Co-authored-by: A'",
        "glab mr merge 7 --squash --squash-message wip",
        'text=wip; git commit -m "$text"',
    ],
    "<branch>": [
        "git switch -c Work",
        "git switch --create=Work main",
        "git checkout -qB Work",
        "git branch Work main",
        "git branch -m feat/old Work",
        "git worktree add -b Work ../work",
        "git worktree add ../work/",
        "git stash branch Work",
        "git push origin HEAD:Work",
        "git push origin main:refs/heads/Work",
        "gh issue develop 7 --name Work",
    ],
    "<pull request>": [
        "gh pr create -t Add -b '## Why'",
        "gh -R a/b pr create -dt 'feat: a' --body=Because",
        "gh pr create -t 'feat: a' -F bad.txt",
        "gh pr edit 7 --body-file - <<'EOF'\n## Why\nTODO\nEOF",
        "gh api repos/a/b/pulls -f title=Add",
        "gh api -X PATCH repos/a/b/pulls/7 -F body=@bad.txt",
        "glab mr create -t Add -d '## Why'",
        "glab mr update 7 --description ''",
        "glab api projects/:id/merge_requests -f title=Add",
        'gh api repos/a/b/pulls --input - <<< \'{"title": "Add", "draft": true}\'',
        "git push -o merge_request.create -o merge_request.title=Add",
    ],
    None: [
        "git commit -m 'feat: a' -m wip",
        "git commit -F saved-on-windows.txt",
        'git commit -m "$(./describe)"',
        'git commit -m "$TYPE: a"',
        "git commit --amend --no-edit",
        "git commit --fixup HEAD",
        "git commit -m 'fixup! wip'",
        "git commit -m 'Revert \"wip\"'",
        "git commit --dry-run -m wip",
        "git merge -m wip theirs; git tag -m wip v1; git stash push -m wip",
        "echo 'Co-authored-by: A' > notes.txt",
        "git merge --no-commit theirs && git commit -m 'Bring it in'",
        "gh pr merge 7 --squash; gh pr merge 7 --merge --subject 'Bring it in'",
        "git worktree add ../Theirs; git worktree add -d ../work; git worktree remove ../work",
        "gh api repos/a/b/pulls --input bad.txt",
        "git push origin HEAD:Theirs HEAD:refs/for/main HEAD:master v1:v2 :Work",
        "git switch -c feat/cart",
        "git checkout -B main; git checkout -b Theirs origin/Theirs",
        "git branch -d Work; git branch --list Work; git branch --contains Work; git branch -u origin/main Work",
        "git branch -m Work feat/work",
        'git switch -c "feat/$NAME"',
        "gh pr create --fill",
        "gh pr create -t 'feat: a' -F saved-on-windows.txt",
        "gh pr create -t 'feat: a' -b '## Why\n<!-- TODO -->'",
        "gh pr edit 7 --add-label bug; gh pr comment 7 -b TODO; gh issue create -t Add",
        "glab mr create -t 'feat: a' -d -",
    ],
}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    texts = {"bad.txt": "wip\n", "saved-on-windows.txt": "\ufeff\r\nfeat: a\r\n\r\n## Why\r\n", "docs/a.md": ""}
    made = Folder(tmp_path_factory.mktemp("messages")).commit({ADR_PATH: RULES, **texts})
    made.sh("git update-ref refs/remotes/origin/Theirs HEAD")
    return made


@pytest.mark.parametrize(("path", "command"), [(path, command) for path in COMMANDS for command in COMMANDS[path]])
def test_what_a_command_would_write(shared, monkeypatch, path, command):
    monkeypatch.chdir(shared.root)
    assert [finding.path for finding in Gate.open().check_command(command).violations] == ([path] if path else [])


@pytest.fixture
def governed(folder):
    return folder.commit({ADR_PATH: RULES})


def test_the_commit_that_concludes_a_merge_is_exempt(governed):
    governed.sh("git switch -qc theirs && git commit -q --allow-empty -m 'feat: a' && git switch -q main")
    governed.sh("git merge -q --no-ff --no-commit theirs")
    assert Gate.open().check_command("git commit -m 'Bring it in'").violations == ()
    assert Gate.open().check_command("git merge --abort && git commit -m 'Bring it in'").violations


def test_signing_off_counts_as_the_trailer(folder):
    folder.commit({ADR_PATH: adr("REQUIRE_PATTERN: {value: '^Signed-off-by: .+@', in: commit_message}")})
    assert Gate.open().check_command("git commit -m a").violations
    assert not Gate.open().check_command("git commit -sm a").violations


@pytest.mark.parametrize(
    ("script", "base", "expected"),
    [
        ("git switch -qc Work", "main", ["<branch>"]),
        ("git switch -qc feat/cart", "main", []),
        ("git switch -qc Work", "HEAD", []),
        ("git switch -qc develop; git update-ref refs/remotes/origin/develop HEAD", "origin/develop", []),
        ("git branch other", "other", []),
        ("git switch -q --detach", "main", []),
    ],
)
def test_a_branchs_name_is_judged_against_another_branch(governed, mneme, script, base, expected):
    governed.sh(script)
    assert mneme("check", "--base", base, "--json").places == expected


def test_a_pull_request_from_githubs_event(governed, mneme, monkeypatch, tmp_path):
    request = {"title": "$(touch ran)", "body": None, "head": {"ref": "Work"}, "number": 7}
    (tmp_path / "event.json").write_text(json.dumps({"pull_request": request}))
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
    assert mneme("check", "--pull-request", "github", "--json").places == [
        "<pull request>",
        "<pull request>",
        "<branch>",
    ]
    annotation = mneme("check", "--pull-request", "github", "--format", "github").out.splitlines()[0]
    assert annotation.startswith(f"::error file={ADR_PATH},line=13,")
    assert "Found: $(touch ran)." in annotation
    (tmp_path / "event.json").write_text('{"ref": "refs/heads/main"}')
    assert mneme("check", "--pull-request", "github").code == 0


def test_a_long_merge_request_from_gitlab_is_not_called_checked(governed, mneme, monkeypatch):
    monkeypatch.setenv("CI_MERGE_REQUEST_TITLE", "Draft: feat: a")
    monkeypatch.setenv("CI_MERGE_REQUEST_DESCRIPTION", "The start")
    assert mneme("check", "--pull-request", "gitlab", "--json").places == ["<pull request>"]
    monkeypatch.setenv("CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED", "true")
    outcome = mneme("check", "--pull-request", "gitlab", "--json")
    assert outcome.places == []
    assert outcome.json["evaluation_complete"] is False


def test_a_pull_request_from_a_file(governed, mneme):
    assert mneme("check", "--pull-request", "-", stdin='{"title": "feat: a", "body": "## Why\\r\\nIt is."}').code == 0
    malformed = mneme("check", "--pull-request", "-", stdin='{"body": ""}')
    assert malformed.code == 3
    assert "title" in malformed.err
    assert mneme("check", "--pull-request", "missing.json").code == 3


@pytest.mark.parametrize(
    ("command", "is_refused"),
    [
        ("git commit --allow-empty -m wip", True),
        ("git commit --allow-empty -m '#7 wip' -m 'feat: a'", True),
        ("git commit --allow-empty -m 'feat: a'", False),
        ("git commit --allow-empty --fixup HEAD", False),
        ("GIT_EDITOR=true git commit --allow-empty -e -m '# A comment' -m 'feat: a'", False),
        ("GIT_EDITOR=true git merge --no-ff -m Sync other", False),
    ],
)
def test_the_commit_msg_hook(governed, command, is_refused):
    governed.sh("git switch -qc other; git commit -q --allow-empty -m other; git switch -q main")
    governed.write({".git/hooks/commit-msg": '#!/bin/sh\nexec mneme check --commit-message "$1"\n'}).sh(
        "chmod +x .git/hooks/*"
    )
    done = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
    assert (done.returncode, "<commit>" in done.stderr) == (int(is_refused), is_refused)
