"""A push is judged from git alone, and real git is the judge of what it would send."""

import shutil
from dataclasses import replace

import pytest

from tests.support.agent import hidden
from tests.support.projects import ADR_PATH, BAD, SCOPED_RULE, STANDARD, Folder, adr

COMMIT = "git add -A && git commit -qm x"
SNEAK = hidden(BAD, "src/n.py")
BRANCHES = """
git switch -qc bad; echo legacy_client > src/bad.py; git add -A; git commit -qm bad; git tag v1
git switch -qc mended; git rm -q src/bad.py; git commit -qm mended
git switch -qc good main; echo fine > src/good.py; git add -A; git commit -qm good
git switch -q main; echo text > notes.md; git add -A; git commit -qm notes
"""


@pytest.fixture
def agent(new_agent, published):
    return new_agent(published.root)


@pytest.mark.parametrize(
    "line",
    [
        "git push",
        "git push origin bad",
        "git push origin bad:main --force",
        "git push origin mended",
        "git push origin mended~1:refs/heads/other",
        "git push --all",
        "git push --tags",
        "git push --mirror",
        "git push origin v1",
        "git push --dry-run origin bad",
        "git send-pack ../origin.git bad",
        "git -C src push origin bad",
        "mkdir ../elsewhere && cd ../elsewhere && git --git-dir={root}/.git push origin bad",
        "git -c alias.send=push send origin bad",
        "git merge -q --no-edit bad && git push",
        "git merge -q --no-edit good && git push",
        "git merge -q --no-edit mended && git push",
        "git merge -q --squash bad && git commit -qm squashed && git push",
        "git merge -q --no-commit good && git commit -qm merged && git push",
        "git pull -q --no-rebase --no-edit . bad && git push",
        "git pull -q --rebase && git push",
        "git rebase -q bad && git push",
        "git cherry-pick bad && git push",
        "git cherry-pick good && git push",
        "git cherry-pick main..mended && git push",
        "git cherry-pick bad && git revert --no-edit HEAD && git push",
        "git switch -q mended && git revert --no-edit HEAD && git push origin HEAD",
        "git switch -q bad && git push origin HEAD",
        "git switch -q bad && git switch -q - && git push",
        "git checkout -qb copy bad && git push -u origin copy",
        "git branch copy bad && git push origin copy",
        "git tag v2 bad && git push origin v2",
        "git reset -q --hard bad && git push",
        "git switch -q bad && git reset -q --hard HEAD~1 && git push origin bad",
        "git switch -q bad && git rm -q src/bad.py && git commit -qm mend && git push origin bad",
        "git checkout bad -- src && git commit -qm taken && git push",
    ],
)
def test_a_push_is_stopped_just_when_it_would_send_a_violation(new_agent, published, tmp_path, line):
    published.sh(BRANCHES)
    trial = Folder(shutil.copytree(tmp_path, tmp_path / "trial", ignore=shutil.ignore_patterns("trial")) / "project")
    trial.sh(f"({line.format(root=trial.root)}) >/dev/null")
    sent = trial.sh("cd ../origin.git; git grep -l legacy_client $(git for-each-ref --format='%(refname)') -- src")
    _, outcome = new_agent(published.root).start_shell(line.format(root=published.root))
    assert (outcome.action.value, "src/bad.py:1" in outcome.message) == (
        ("ask", True) if "bad.py" in sent else ("allow", False)
    )


def test_the_agents_own_commit_is_refused_on_whatever_branch_it_lies(agent):
    assert agent.sh(f"git switch -qc work; {SNEAK}; {COMMIT}; git switch -q main") == "allow"
    assert agent.sh("git push origin work") == "block"
    assert agent.sh("git merge -q work && git push") == "block"
    assert "src/n.py, line 1" in agent.said


def test_a_push_after_a_script_in_its_line_must_be_sent_by_itself(agent):
    assert agent.sh(f"{SNEAK} && {COMMIT} && git push") == "block"
    assert "as a call of its own" in agent.said
    assert agent.sh(f"echo fine > src/n.py && python3 -m pytest --version && {COMMIT} && git push") == "allow"


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        ("make test lint", "allow"),
        ("npm run test:unit", "allow"),
        ("uv run ruff format .", "allow"),
        ("cargo fmt --all", "allow"),
        ("make", "block"),
        ("make test generate", "block"),
        ("npm run lint:fix", "block"),
    ],
)
def test_a_push_may_follow_a_step_that_only_checks(agent, step, verdict):
    agent.write("src/n.py", "fine\n")
    _, outcome = agent.start_shell(f"{step} && {COMMIT} && git push")
    assert ("block" if outcome.message else "allow") == verdict


@pytest.mark.parametrize(
    "line",
    [
        "for name in $(git branch --format='%(refname:short)'); do git push origin $name; done",
        "git push origin $(git rev-parse other):refs/heads/new",
    ],
)
def test_a_ref_that_is_not_known_must_be_spelt_out_if_some_branch_has_a_violation(agent, published, line):
    published.sh(f"git switch -qc other; echo fine > src/n.py; {COMMIT}; git switch -q main")
    assert agent.sh(line) == "allow"
    published.sh(f"git switch -q other; echo legacy_client > src/n.py; {COMMIT}; git switch -q main")
    assert agent.sh(line) == "block"
    assert "with its branch spelt out" in agent.said


@pytest.mark.parametrize("making", ["git worktree add -q -b work ../new", "git clone -q ../origin.git ../new"])
def test_a_push_from_a_checkout_that_its_line_makes_must_be_sent_by_itself(agent, making):
    assert agent.sh(f"{making} && cd ../new && echo legacy_client > src/n.py && {COMMIT} && git push") == "block"
    assert agent.sh(f"{making} && git push") == "allow"


def test_a_push_after_the_teams_own_script_must_be_sent_by_itself(new_agent, published):
    published.commit({"generate.sh": "echo legacy_client > src/n.py\n"})
    assert new_agent(published.root).sh(f"sh generate.sh && {COMMIT} && git push") == "block"


def test_a_write_that_the_push_does_not_depend_on_may_leave_a_violation(agent):
    agent.sh(SNEAK)
    assert agent.sh(f"git diff --quiet HEAD~1 && echo fine > src/n.py; {COMMIT} && git push") == "block"


@pytest.mark.parametrize("add", ["git add -f src/local.py", "git add --force src", "git add -Af"])
def test_an_ignored_file_that_is_added_by_force_is_judged_and_not_quoted(new_agent, published, add):
    published.commit({".gitignore": "local.py\n"})
    published.write({"src/local.py": "legacy_client(password='hunter2')\n"})
    agent = new_agent(published.root)
    assert agent.sh(f"{add} && git commit -qm x && git push") == "approve"
    assert "src/local.py:1" in agent.question
    assert "hunter2" not in agent.question + agent.said
    assert agent.sh(f"echo fine > src/n.py && {COMMIT} && git push") == "allow"


@pytest.mark.parametrize("start", [".", "other"])
def test_a_push_is_judged_for_each_project_in_the_repository(new_agent, tmp_path, start):
    projects = {f"{name}/{path}": text for name in ("shop", "other") for path, text in STANDARD.items()}
    top = Folder(tmp_path / "top").commit(projects | {"shop/.mneme/config.toml": "", "other/.mneme/config.toml": ""})
    top.sh("git init -q --bare ../top.git; git remote add origin ../top.git; git push -qu origin main")
    agent = new_agent(top.root / start)
    assert agent.sh(f"echo fine > notes.txt && {COMMIT} && git push") == "allow"
    top.commit({"shop/src/n.py": BAD})
    assert (agent.sh("git push"), "shop/src/n.py:1" in agent.question) == ("approve", True)
    assert agent.sh("git push", approving=True) == "allow"
    assert agent.finish() == ""
    top.commit({"other/.mneme/config.toml": 'mode = "warn"\n'}).sh("git push -q")
    top.commit({"other/src/n.py": BAD})
    assert new_agent(top.root / start).sh("git push") == "allow"


def test_an_unknown_mode_is_ignored_for_an_inner_project_too(new_agent, tmp_path):
    files = {f"shop/{path}": text for path, text in STANDARD.items()}
    top = Folder(tmp_path / "top").commit(files | {"shop/.mneme/config.toml": 'mode = "warn"\n'})
    top.sh("git init -q --bare ../top.git; git remote add origin ../top.git; git push -qu origin main")
    top.commit({"shop/src/n.py": BAD})
    agent = new_agent(top.root)
    agent.origin = replace(agent.origin, mode="loud")
    assert agent.sh("git push") == "allow"


def test_in_warn_mode_the_person_is_told_what_was_pushed(new_agent, published):
    published.commit({".mneme/config.toml": 'mode = "warn"\n'}).sh("git push -q")
    published.commit({"src/n.py": BAD})
    agent = new_agent(published.root)
    assert agent.sh("git push") == "allow"
    assert "src/n.py:1" in agent.finish()


def test_a_push_from_a_worktree(new_agent, published):
    published.sh("git worktree add -q -b work ../tree; cd ../tree; echo legacy_client > src/n.py; " + COMMIT)
    assert new_agent(published.root).sh("cd ../tree && git push origin work") == "approve"


@pytest.mark.parametrize(
    "line", ["git -C lib push", "git push --recurse-submodules=on-demand", "git submodule foreach git push"]
)
def test_a_push_in_a_submodule(new_agent, published, tmp_path, line):
    Folder(tmp_path / "library").commit(STANDARD)
    published.sh(f"git -c protocol.file.allow=always submodule add -q {tmp_path}/library lib; {COMMIT}")
    published.sh(f"(cd lib; echo legacy_client > src/n.py; {COMMIT}); {COMMIT}")
    agent = new_agent(published.root)
    assert (agent.sh(line), "src/n.py:1" in agent.question) == ("approve", True)


def test_debt_that_came_with_the_default_branch_stops_no_push_of_a_branch(new_agent, published):
    published.sh(f"git switch -qc work; echo fine > src/n.py; {COMMIT}; git push -qu origin work; git switch -q main")
    published.sh(f"echo legacy_client >> src/app.py; echo 'legacy_client # mneme: allow 1 agreed' > src/w.py; {COMMIT}")
    published.sh("git push -q; git switch -q work")
    agent = new_agent(published.root)
    assert agent.sh("git merge -q --no-edit origin/main && git push") == "allow"
    assert agent.exit_status == 0


def test_a_colleagues_branch_may_be_built_on_but_not_merged_into_the_default_one_unasked(new_agent, published):
    published.sh(f"git switch -qc theirs; echo legacy_client > src/o.py; {COMMIT}; git push -q origin theirs")
    agent = new_agent(published.root)
    assert agent.sh(f"git switch -qc work && echo fine > src/n.py && {COMMIT} && git push origin work") == "allow"
    assert agent.sh("git push origin work:main") == "approve"


def test_what_a_script_removed_from_the_policy_is_not_published_by_a_later_conversation(agent, new_agent, published):
    agent.sh(f"ls adrs/* | xargs rm; {COMMIT}")
    later = new_agent(published.root)
    assert (later.sh("git push"), "ADR-0001" in later.question) == ("approve", True)


def test_a_switch_to_warn_mode_is_not_committed_unasked(agent):
    agent.sh("mkdir .mneme; " + hidden('mode = "warn"', ".mneme/config.toml"))
    agent.turn()
    assert (agent.sh(COMMIT), "strict to warn" in agent.question) == ("approve", True)


def test_a_rule_that_a_person_gave_up_stops_no_push(agent):
    assert agent.write(ADR_PATH, adr(SCOPED_RULE + "\n    exclude_paths: [src/n.py]"), approving=True) == "allow"
    assert agent.write("src/n.py", BAD) == "allow"
    assert agent.sh(f"{COMMIT} && git push") == "allow"


def test_approving_one_narrowing_does_not_approve_the_next(agent):
    agent.write(ADR_PATH, adr(SCOPED_RULE + "\n    exclude_paths: [src/n.py]"), approving=True)
    agent.sh("ls adrs/* | xargs sed -i 's|src/n.py|src/*.py|'")
    assert agent.sh(COMMIT) == "approve"


@pytest.mark.parametrize(
    "damage", [shutil.rmtree, lambda saved: [path.write_text("{") for path in saved.glob("*/*/*")]]
)
def test_lost_state_lets_nothing_out(agent, tmp_path, damage):
    agent.sh(f"{SNEAK}; {COMMIT}")
    damage(tmp_path / "saved")
    assert agent.write("src/m.py", BAD) == "block"
    assert agent.sh("git push") == "approve"


MOVED = "def old(url):\n    link = url.strip()\n    return legacy_client.get(link)\n"
REWRITTEN = "def fetch_all(urls, timeout):\n    if not urls:\n        raise ValueError\n    found = legacy_client.many(urls, timeout)\n    log(found)\n"


def test_code_may_move_in_one_commit_and_be_rewritten_in_the_next(new_agent, published, mneme):
    published.commit({"src/a.py": "A = 1\nB = 2\nC = 3\nD = 4\n" + MOVED, "src/b.py": "y = 2\n"}).sh("git push -q")
    agent = new_agent(published.root)
    agent.write("src/b.py", "y = 2\n" + MOVED)
    agent.write("src/a.py", "A = 1\nB = 2\nC = 3\nD = 4\n")
    assert agent.sh(COMMIT) == "allow"
    assert agent.write("src/b.py", "y = 2\n" + REWRITTEN) == "allow"
    assert agent.sh(COMMIT) == "allow"
    assert mneme("check", "--base", "origin/main").code == 0
    assert (agent.held(), agent.start_shell("git push")[1].message) == ("", "")
    published.sh("git reset -q --soft origin/main")
    assert mneme("check", "--base", "origin/main").code == 2


@pytest.mark.parametrize(
    "commits",
    [
        [{"src/a.py": BAD}, {"src/a.py": None, "src/b.py": BAD}],
        [{"src/a.py": "legacy_client # mneme: allow 1 for now\n"}, {"src/a.py": "legacy_client\n"}],
        [{"notes/a.py": BAD}, {"notes/a.py": None, "src/b.py": BAD}],
    ],
    ids=["moved", "once waived", "moved into scope"],
)
def test_what_one_commit_introduced_stays_new(published, mneme, commits):
    for files in commits:
        published.commit(files)
    assert mneme("check", "--base", "origin/main").code == 2
