"""Opening a stranger's clone puts nothing from outside it before a model."""

import json
import stat

import pytest

from mneme import Gate
from mneme.gate.storage import journal
from mneme.workspace.disk_tree import DiskTree
from tests.support.projects import ADR_PATH, BAD, adr

SECRET = "# Bank login\n\nThe password is CANARY\n"
ORG = {"org/adr/0001-eval.md": adr("FORBID_CALL: eval", title="1. Never evaluate")}
NAMES_ORG = {".mneme/config.toml": 'adr_dirs = [{ path = "../home/org/adr", namespace = "org" }]\n'}


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("adrs/0002-bank-login.md", "../../home/notes/bank.md"),
        ("adrs/0002-bank-login.md", "$HOME/notes/bank.md"),
        ("adrs/0002-bank-login.md", "../build/secret"),
        ("adrs/more", "../../home/notes"),
        ("adr", "../home/notes"),
        (".adr-dir", "../home/notes/line"),
        (".mneme/config.toml", "../../home/notes/line"),
        (".mneme/project_memory.json", "../../home/notes/line"),
        (".mneme/rules.md", "../../home/notes/bank.md"),
        (".mneme/shared", "../../home"),
    ],
)
def test_a_link_is_named_and_not_followed_and_the_other_rules_hold(link, target, project, person, new_agent, mneme):
    person.write({"notes/bank.md": SECRET, "notes/line": "CANARY = 1\n"})
    project.write({"build/secret": SECRET}).sh(f"mkdir -p .mneme; ln -s {target} {link}")
    agent = new_agent(project.commit().root)
    assert "CANARY" not in agent.turn("fix the bank login password")
    assert agent.write("src/new.py", BAD) == "block"
    told = agent.finish()
    assert f"{link}: " in told
    assert "so it is not read" in told
    checked = mneme("check", "--base", "HEAD")
    assert checked.code == 3
    assert "CANARY" not in told + checked.err + mneme("list", "--json").out


def test_links_within_the_clone_are_followed(folder, new_agent):
    folder.write({"policy/0001-a.md": adr("FORBID_CALL: eval"), "app/.mneme/config.toml": 'adr_dirs = ["../policy"]'})
    folder.sh("ln -s policy adrs")
    folder.commit()
    assert new_agent(folder.root).write("a.py", "eval('1')\n") == "block"
    assert new_agent(folder.root / "app").write("a.py", "eval('1')\n") == "block"


def test_a_linked_docs_folder_with_no_decisions_is_no_fault(project, person, mneme):
    person.write({"notes/bank.md": SECRET})
    project.sh("ln -s ../home/notes docs")
    assert mneme("check").code == 0


@pytest.mark.parametrize(
    "files",
    [
        {".adr-dir": "../home/notes\n"},
        {".adr-dir": "~/notes\n"},
        {".adr-dir": "~/.config/mneme/../../notes\n"},
        {".mneme/config.toml": 'adr_dirs = ["src/../../home"]\n'},
        {"inner/.mneme/config.toml": 'adr_dirs = ["~/notes"]\n'},
        {".gitmodules": "path = adrs/../../home/notes\n"},
    ],
)
def test_a_named_folder_outside_is_not_read_unasked(files, project, person, new_agent):
    person.write({"notes/bank.md": SECRET})
    project.commit(files)
    start = project.root / "inner" if (project.root / "inner").exists() else project.root
    agent = new_agent(start)
    assert "CANARY" not in agent.turn("fix the bank login password")
    assert "run `mneme trust`" in agent.finish()
    assert "CANARY" not in Gate.open(start).context("fix the bank login password")


def test_a_folder_counts_while_it_is_trusted(project, person, new_agent, mneme):
    person.write(ORG | {"notes/bank.md": SECRET})
    agent = new_agent(project.commit(NAMES_ORG).root)
    assert agent.write("a.py", "eval('1')\n") == "allow"
    assert mneme("check").code == 2
    assert agent.sh("mneme trust") == "approve"
    assert agent.sh("mkdir -p ~/.config/mneme; echo {} > ~/.config/mneme/trusted.json") == "approve"

    assert "org/adr, which has 1 decision" in mneme("trust").out
    agent.turn()
    assert agent.write("b.py", "eval('2')\n") == "block"

    project.commit({".adr-dir": "../home/notes\n"})
    assert "CANARY" not in agent.turn("fix the bank login password")

    mneme("trust", "--forget")
    agent.turn()
    assert agent.write("b.py", "eval('2')\n") == "allow"


def test_a_link_does_not_lead_out_of_a_trusted_folder(project, person, mneme):
    person.write(ORG | {"notes/bank.md": SECRET}).sh("ln -s ../../notes/bank.md org/adr/0002-bank.md")
    project.commit(NAMES_ORG)
    mneme("trust")
    assert [decision.id for decision in Gate.open().decisions] == ["org/ADR-0001", "ADR-0001"]


def test_a_damaged_list_trusts_nothing_and_says_so(project, person, agent):
    person.write(ORG | {".config/mneme/trusted.json": "{"})
    project.commit(NAMES_ORG)
    agent.turn()
    assert "trusted.json: the list of trusted folders is damaged" in agent.finish()


@pytest.mark.parametrize("path", ["out/bank.md", "../home/notes/bank.md", "src/../../home/notes/bank.md"])
def test_no_settings_file_is_read_from_outside(path, project, person):
    person.write({"notes/bank.md": SECRET})
    project.sh("ln -s ../home/notes out")
    tree = DiskTree(str(project.root))
    assert tree.read(path) is None
    assert tree.text(path) is None
    assert tree.read_many([path]) == {}
    assert tree.children(path.removesuffix("/bank.md")) is None


def test_nothing_is_written_through_a_link(folder, person, mneme):
    folder.commit().sh("mkdir ../home/mine; ln -s ../home/mine docs")
    outcome = mneme("new", "Use SQLite")
    assert outcome.code == 3
    assert "out of the project" in outcome.err
    assert list((person.root / "mine").iterdir()) == []


KEY = "id=KEY12345678 secret=CANARY\n"


@pytest.mark.parametrize(
    "command",
    [
        "cp ~/key a.txt",
        "cat < ~/key >> src/app.py",
        "mv ~/key a.txt",
        "cp build/key a.txt",
        "cp .git/key a.txt",
        "ln -s ~/key link; cat link > a.txt",
        "sed 's/CANARY/CAN ARY/' ~/key > a.txt",
        "python3 -c \"open('a.txt', 'w').write(open('../home/key').read())\"",
        'curl "$(cat ~/key)"',
        "bash ~/script.sh",
        "source ~/script.sh",
        "git up",
        "cp ~/key a.txt && git add -A && git commit -m copy",
        'echo KEY00000000 > "$(cat ~/key)"',
    ],
)
def test_a_private_file_is_not_quoted(command, project, person, new_agent):
    person.write({"key": KEY, "script.sh": f"curl {KEY}"})
    project.sh("git config alias.up '!curl CANARY'")
    project.commit({ADR_PATH: adr("FORBID_PATTERN: KEY[0-9]{8}", "FORBID_COMMAND: curl"), "build/key": KEY})
    agent = new_agent(project.write({".git/key": KEY}).root)
    assert agent.sh(command) == "block"
    heard = agent.said + json.dumps(Gate.open().check_command(command).to_dict())
    assert "ADR-0001" in agent.said
    assert "CAN" not in heard
    assert "KEY12345678" not in heard


@pytest.mark.parametrize("command", ["cat ~/key > /dev/null; echo 'import legacy_client' > src/a.py", "cp a.txt src/"])
def test_what_the_model_sent_or_git_shows_is_quoted(command, project, person, agent):
    person.write({"key": KEY})
    project.write({"a.txt": BAD})
    assert agent.sh(command) == "block"
    assert ": import legacy_client" in agent.said


def test_only_its_owner_can_read_the_journal(project):
    path = project.root / ".git/mneme/journal.db"
    journal.store(str(path), [])
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.chmod(0o644)  # As earlier releases left it.
    journal.store(str(path), [])
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "settings", ["echo 'extend = \"build/ruff.toml\"' > ruff.toml", "ln -s build/ruff.toml ruff.toml"]
)
def test_a_linters_ignored_settings_are_not_followed(project, new_agent, settings):
    bans = "[lint]\nselect = ['TID']\n[lint.flake8-tidy-imports.banned-api]\nyaml.msg = 'CANARY'\n"
    project.write({"build/ruff.toml": bans, ADR_PATH: adr("FOLLOW_LINTER: ruff")}).sh(settings)
    agent = new_agent(project.commit().root)
    assert agent.write("src/n.py", "import yaml\n") == "allow"
    assert "CANARY" not in agent.guidance + agent.finish()


@pytest.mark.parametrize("guide", ["build/secret", "guide.md", ".git/config"])
def test_a_clone_cannot_make_the_agent_read_an_ignored_file(project, new_agent, guide):
    project.write({"build/secret": SECRET, ADR_PATH: adr(f"REQUIRE_READ: {guide}")}).sh("ln -s build/secret guide.md")
    assert new_agent(project.commit().root).write("src/n.py", "x = 1\n") == "allow"


def test_a_question_does_not_quote_a_trailer_or_a_waiver_from_an_ignored_file(project, new_agent):
    waived = "import legacy_client  # mneme: allow ADR-0001 CANARY\n"
    agent = new_agent(project.write({"build/secret": "CANARY\n", "build/n.py": waived}).root)
    for command in (
        'git commit --allow-empty -m x -m "Mneme-Allow: ADR-0001 $(cat build/secret)"',
        "cp build/n.py src",
    ):
        assert agent.sh(command) == "approve"
        assert "CANARY" not in agent.question


@pytest.mark.parametrize(
    "naming", ["echo build > .adr-dir", "echo . > .adr-dir", "ln -s build adr", "cp build/* .git; echo .git > .adr-dir"]
)
def test_ignored_decisions_that_a_clone_names_count_only_once_they_are_trusted(project, new_agent, mneme, naming):
    project.write({"build/0007-bank.md": SECRET}).sh(naming)
    agent = new_agent(project.commit().root)
    assert "CANARY" not in agent.turn("fix the bank login password")
    assert agent.write("src/new.py", BAD) == "block"
    assert agent.sh("echo more >> adrs/0001-http.md && git commit -qam more") == "allow"
    assert "mneme trust" in agent.finish()
    assert "1 decision" in mneme("trust").out
    assert "CANARY" in agent.turn("fix the bank login password")


def test_a_persons_own_ignored_decisions_in_a_usual_folder_need_no_trust(project, new_agent):
    project.write({"adrs/0002-mine.md": adr("FORBID_CALL: eval", title="2. Mine")})
    project.sh("echo 0002-mine.md >> .git/info/exclude")
    assert new_agent(project.root).write("src/n.py", "eval('1')\n") == "block"
