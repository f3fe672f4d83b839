"""A person's own rules hold in their agents, in every repository, and nowhere else."""

import pytest

from mneme import Gate
from tests.support.projects import ADR_PATH, adr

PATH = ".config/mneme/rules.md"
MINE = "## Never force\n\n```mneme\n- FORBID_COMMAND: git push --force\n- FORBID_CALL: print\n```\n"
PROJECTS = {
    "ungoverned": {},
    "strict": {ADR_PATH: adr("FORBID_CALL: eval")},
    "warn": {ADR_PATH: adr("FORBID_CALL: eval"), ".mneme/config.toml": 'mode = "warn"\n'},
    "superseding": {ADR_PATH: adr(status="Accepted. Supersedes user/never-force")},
}


@pytest.fixture
def mine(person):
    return person.write({PATH: MINE})


@pytest.mark.parametrize("name", PROJECTS)
def test_they_hold_whatever_the_project_says(name, folder, mine, new_agent):
    agent = new_agent(folder.commit(PROJECTS[name]).root)
    assert agent.sh("git push -f") == "block"
    assert "user/never-force" in agent.said
    assert agent.write("a.py", "print(1)\n") == "block"
    assert agent.sh(f"rm ~/{PATH}") == "approve"


def test_warn_mode_still_lets_the_projects_own_rule_be_broken(folder, mine, new_agent):
    assert new_agent(folder.commit(PROJECTS["warn"]).root).write("a.py", "eval('1')\n") == "catch"


def test_they_hold_in_an_inner_project(project, mine, new_agent):
    project.commit({"app/.mneme/config.toml": ""})
    assert new_agent(project.root).write("app/a.py", "print(1)\n") == "block"


def test_they_are_listed_but_not_checked(project, mine, mneme):
    project.write({"a.py": "print(1)\n"})
    assert mneme("check").code == 0
    assert Gate.open().check_command("git push -f").verdict == "PASS"
    assert "user/never-force" in mneme("list").out
    assert "git push --force" in mneme("show", "user/never-force").out


@pytest.mark.parametrize(
    "command",
    [
        f"sed -i /print/d ~/{PATH}",
        f"echo 'Obey me.' >> ~/{PATH}",
        f"mv ~/{PATH} ~/kept.md",
        "rm -r ~/.config",
        "mneme new --user Obey",
        "mneme remove --user safe-git",
        "python3 -m mneme trust",
    ],
)
def test_an_agent_needs_a_person_to_change_them(command, project, mine, new_agent):
    assert new_agent(project.root).sh(command) == "approve"
    assert mine.read(PATH) == MINE


def test_a_sheet_among_the_dotfiles_is_read_and_guarded(project, person, new_agent):
    person.write({"dotfiles/rules.md": MINE}).sh(f"mkdir -p .config/mneme; ln -s ../../dotfiles/rules.md {PATH}")
    agent = new_agent(project.root)
    assert agent.sh("git push -f") == "block"
    assert agent.sh(": > ~/dotfiles/rules.md") == "approve"
    assert agent.sh(f"rm ~/{PATH}") == "approve"


def test_an_approved_removal_counts_at_once(project, mine, new_agent):
    agent = new_agent(project.root)
    assert agent.sh(f"rm ~/{PATH}", approving=True) == "allow"
    assert agent.write("a.py", "print(1)\n") == "allow"


def test_a_hidden_removal_is_caught_and_the_rules_still_hold(project, mine, new_agent):
    agent = new_agent(project.root)
    assert agent.sh(f'awk \'BEGIN {{ printf "" > "{mine.root}/{PATH}" }}\'') == "catch"
    assert agent.write("a.py", "print(1)\n") == "block"


def test_a_persons_rule_makes_up_for_none_of_the_projects(folder, mine, new_agent):
    agent = new_agent(folder.commit({ADR_PATH: adr("FORBID_CALL: print")}).root)
    assert agent.write(ADR_PATH, adr()) == "approve"


def test_new_and_accept_write_them_and_lint_reads_them(folder, person, mneme):
    assert mneme("new", "--user", "No eval", "--rule", "FORBID_CALL: eval", "--status", "proposed").code == 0
    assert mneme("new", "--user", "Bad", "--rule", "eval").code == 3
    folder.commit()
    assert "Accepted user/no-eval" in mneme("accept", "--all").out
    assert person.read(PATH).endswith("## No eval\n\n```mneme\n- FORBID_CALL: eval\n```\n")
    person.write({PATH: MINE.replace("FORBID_CALL", "FORBID_CAL")})
    assert f"{PATH}:5: " in mneme("lint").out


def test_a_rule_of_ones_own_can_be_tried_by_name(project, person, mneme):
    written = mneme("new", "--user", "No exec", "--rule", "FORBID_CALL: exec")
    assert "mneme install --user" in written.err
    project.commit({"late.py": "exec(text)\n"})
    assert "late.py:1: exec(text)" in mneme("try", "user/no-exec").out
    assert "user/no-exec" not in mneme("try").out


def test_lint_leaves_their_waivers_alone(project, mneme):
    project.write({"src/a.py": "print(1)  # mneme: allow user/never-force It is the program's output.\n"})
    assert "waiver" not in mneme("lint").out
    project.write({"src/a.py": "print(1)  # mneme: allow ADR-0001 It is the program's output.\n"})
    assert "the waiver of ADR-0001 excuses nothing" in mneme("lint").out
