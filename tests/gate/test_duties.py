"""Guides to read, what is owed before a command, and commit messages that could not be foreseen."""

import pytest

from mneme.gate.events import ContextCleared
from mneme.predict.prediction import Prediction
from mneme.workspace.instructions import Loading
from tests.support.projects import ADR_PATH, Folder, adr

GUIDE = "REQUIRE_READ: {value: docs/ui.md, include_paths: [ui/**, build/**]}"
OPEN = "gh pr create --fill"


@pytest.fixture
def under(published, new_agent, tmp_path, monkeypatch):
    """An agent under these rules, with a `gh` and a `make` that do nothing."""
    programs = Folder(tmp_path / "bin").write(dict.fromkeys(["gh", "make"], "#!/bin/sh\n"))
    programs.sh("chmod +x *")
    monkeypatch.setenv("PATH", str(programs.root), prepend=":")

    def start(*rules, **files):
        published.commit({ADR_PATH: adr(*rules), "docs/ui.md": "# Screens\n", "CHANGES": "", **files}).sh("git push -q")
        return new_agent(published.root)

    return start


def test_a_guide_is_read_before_a_write_in_scope(under):
    agent = under(GUIDE)
    assert agent.write("api/a.py", "a = 1\n") == "allow"
    assert agent.write("build/ignored.js", "a\n") == "allow"
    assert agent.write("ui/a.tsx", "a\n") == "block"
    assert "Read docs/ui.md in a call of its own" in agent.said
    assert "another way" not in agent.said
    agent.read("docs/ui.md")
    assert agent.write("ui/a.tsx", "a\n") == "allow"
    agent.turn()
    assert agent.write("ui/b.tsx", "b\n") == "allow"
    agent.send(ContextCleared(agent.origin))
    assert agent.sh("rm ui/b.tsx") == "block"


@pytest.mark.parametrize(
    ("command", "counts"),
    [
        ("cat docs/ui.md", True),
        ("cd docs && sed -n 1,200p ui.md", True),
        ("nl -ba docs/*.md | head -100", True),
        ("cat link.md 2>/dev/null", True),
        ("cat docs/ui.md > /dev/null", False),
        ("cat docs/ui.md | wc -l", False),
        ("text=$(cat docs/ui.md)", False),
        ("grep -c Screens docs/ui.md", False),
        ("wc -l docs/ui.md; cp docs/ui.md copy.md", False),
    ],
)
def test_only_a_command_that_shows_the_guide_counts(under, published, command, counts):
    published.sh("ln -s docs/ui.md link.md")
    agent = under(GUIDE)
    agent.sh(command)
    assert agent.write("ui/a.tsx", "a\n") == ("allow" if counts else "block")


def test_a_write_that_was_not_foreseen_is_told_of_the_guide_afterwards(under):
    agent = under(GUIDE, **{"ui/a.tsx": "a\n"})
    assert agent.sh("ls ui/* | xargs sed -i s/a/b/") == "catch"
    assert "Read docs/ui.md now, and check what this call wrote" in agent.said


def test_a_read_in_the_line_that_writes_comes_too_late(under):
    agent = under(GUIDE)
    assert agent.sh("cat docs/ui.md && mkdir ui && echo a > ui/a.tsx") == "block"
    assert agent.write("ui/a.tsx", "a\n") == "block"


def test_the_main_agents_reading_counts_for_a_sub_agent_but_not_the_reverse(under, published, new_agent):
    agent = under(GUIDE)
    first = new_agent(published.root, agent)
    first.read("docs/ui.md")
    assert first.write("ui/a.tsx", "a\n") == "allow"
    assert agent.write("ui/b.tsx", "b\n") == "block"
    agent.read("docs/ui.md")
    assert new_agent(published.root, agent).write("ui/c.tsx", "c\n") == "allow"


def test_each_folder_has_its_own_guide_if_it_has_one(under):
    agent = under("REQUIRE_READ: {value: '{dir}/README.md'}", **{"a/README.md": "A\n"})
    assert agent.write("b/x", "x\n") == "allow"
    assert agent.write("a/README.md", "More\n") == "allow"
    assert agent.write("a/x", "x\n") == "block"


@pytest.mark.parametrize("by_the_person", [False, True])
def test_using_a_skill_reads_its_file(under, by_the_person):
    skill = ".agents/skills/migrate/SKILL.md"
    agent = under(f"REQUIRE_READ: {skill}", **{skill: "How\n"})
    agent.end(agent.start(Prediction(read_only=True, skill="grate"))[0])
    assert agent.write("a.sql", "a\n") == "block"
    assert "Use the skill migrate" in agent.said
    if by_the_person:
        agent.turn("/migrate the carts")
    else:
        agent.end(agent.start(Prediction(read_only=True, skill="team:migrate"))[0])
    assert agent.write("a.sql", "a\n") == "allow"


@pytest.mark.parametrize(
    ("loading", "action"),
    [(Loading(("AGENTS.md",), follows_imports=True), "allow"), (Loading(("AGENTS.md",)), "deny"), (Loading(), "deny")],
)
def test_what_the_host_loads_counts_as_read(under, loading, action):
    agent = under(GUIDE, **{"AGENTS.md": "See @docs/ui.md.\n"})
    _, outcome = agent.start_shell("mkdir ui; echo a > ui/a.tsx", loading=loading)
    assert outcome.action.value == action


def test_a_guide_with_no_scope_is_owed_before_its_command_alone(under):
    agent = under("REQUIRE_READ: {value: docs/ui.md, before: [gh pr create]}")
    assert agent.sh(OPEN) == "block"
    assert agent.write("ui/a.tsx", "a\n") == "allow"
    agent.read("docs/ui.md")
    assert agent.sh(OPEN) == "allow"


CHECK = "REQUIRE_COMMAND: {value: make check, include_paths: [src/**], before: [gh pr create, make]}"


def test_a_command_is_owed_before_another_for_all_that_was_changed(under):
    agent = under(CHECK)
    assert agent.sh(OPEN) == "allow"
    agent.write("src/a.py", "a = 1\n")
    assert agent.sh("git switch -qc work && git add -A && git commit -qm a && git push -qu origin work") == "allow"
    assert agent.held() == ""
    assert agent.finish() == ""
    agent.turn()
    assert agent.sh(f"make check; {OPEN}") == "block"
    assert "before you run `gh pr create` or `make`, run `make check`" in agent.said
    assert agent.sh(f"make check && {OPEN}") == "allow"
    assert agent.sh(OPEN) == "allow"
    assert agent.sh(f"echo b > src/b.py && {OPEN}") == "block"
    assert agent.sh(f"{OPEN} && echo b > src/b.py") == "allow"


def test_a_persons_change_and_an_undone_one_call_for_nothing(under, published):
    agent = under(CHECK)
    published.write({"src/theirs.py": "a = 1\n"})
    agent.write("src/a.py", "a = 1\n")
    agent.sh("rm src/a.py")
    assert agent.sh(OPEN) == "allow"


def test_a_person_can_let_the_command_through(under):
    agent = under(CHECK)
    agent.write("src/a.py", "a = 1\n")
    assert agent.sh(OPEN) == "block"
    agent.turn("Open it all the same.")
    assert agent.sh(OPEN) == "approve"
    assert agent.sh(OPEN, approving=True) == "allow"


def test_a_change_is_owed_before_a_command_and_not_in_ci(under, mneme):
    agent = under("REQUIRE_CHANGE: {value: CHANGES, include_paths: [src/**], before: [git push]}")
    agent.write("src/a.py", "a = 1\n")
    assert agent.sh("git add -A && git commit -qm a") == "allow"
    assert agent.held() == ""
    assert mneme("check", "--base", "origin/main").code == 0
    assert agent.sh("git push -q") == "block"
    assert agent.sh("echo A >> CHANGES && git commit -qam b && git push -q") == "allow"


SUBJECT = "REQUIRE_PATTERN: {value: '^fix: ', in: commit_subject}"
UNFORESEEN = 'git commit -q --allow-empty -m "$(echo piw | rev)"'


def test_an_unforeseen_message_is_caught_and_stops_the_push(under, mneme):
    agent = under(SUBJECT)
    assert agent.sh(f"{UNFORESEEN} && git push -q") == "block"
    assert agent.sh(UNFORESEEN) == "catch"
    assert "git commit --amend" in agent.said
    assert agent.sh("git push -q") == "block"
    assert mneme("check", "--base", "origin/main", "--json").places == ["<commit>"]
    assert agent.sh("git commit -q --allow-empty --amend -sm 'fix: a' && git push -q") == "allow"


def test_a_persons_message_is_put_to_them_also_when_it_is_picked(under, published):
    published.sh("git switch -qc theirs; touch b; git add b; git commit -qm wip; git switch -q main")
    agent = under(SUBJECT)
    assert agent.sh("git push -q origin theirs") == "approve"
    assert agent.sh("git cherry-pick theirs && git push -q") == "approve"


def test_an_approved_message_is_not_met_again(under):
    agent = under(SUBJECT.replace("}", ", severity: ask}"))
    assert agent.sh("git commit -q --allow-empty -m wip", approving=True) == "allow"
    assert agent.sh("git push -q") == "allow"


def test_another_projects_secret_is_kept_too(project, new_agent, tmp_path):
    Folder(tmp_path / "other").commit({ADR_PATH: adr("FORBID_READ: keys.txt"), "keys.txt": "A\n", "a.md": "A\n"})
    agent = new_agent(project.root)
    assert agent.sh("cat ../other/keys.txt") == "block"
    assert agent.sh("cat ../other/a.md") == "allow"
