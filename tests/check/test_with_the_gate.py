"""Old debt as an agent meets it, one call at a time."""

import pytest

from mneme import FileChange, Gate
from tests.support.driver import Driver, Reloaded
from tests.support.projects import ADR_PATH, BAD, DEBT, SCOPED_RULE, adr


@pytest.fixture
def start(tmp_path):
    def begin(project):
        agent = Driver(Reloaded(str(tmp_path / "saved")), project.root)
        agent.turn()
        return agent

    return begin


def test_a_copy_is_let_through_and_is_open_until_the_original_goes(project, start):
    agent = start(project)
    assert agent.write("src/lone.py", BAD) == "block"
    assert agent.write("src/new.py", DEBT) == "catch"
    assert agent.sh("git add -A && git commit -qm copy") == "block"
    assert agent.sh("rm src/debt.py") == "allow"
    assert agent.sh("git add -A && git commit -qm move") == "allow"
    assert agent.finish() == ""


def test_the_original_of_a_copy_may_be_new_on_the_disk(project):
    text, gate = "def later(key):\n    value = legacy_client.load(key)\n    return value\n", Gate.open()
    command = f"printf '{text}' > src/copy.py"
    assert [len(gate.check_command(command).violations) for _ in range(2)] == [1, 1]
    project.write({"src/deep/later.py": text})
    assert not gate.check_command(command).violations
    project.write({"src/deep/later.py": "x = 1\n"})
    assert gate.check_command(command).violations


@pytest.mark.parametrize("order", ["move, edit", "copy, edit, remove", "edit, move"])
def test_a_rename_of_what_old_debt_imports_is_never_blocked(folder, start, order):
    rule = "FORBID_DEPENDENCY:\n    value: app.services\n    include_paths: [app/infra/**]"
    files = {"app/services/conf.py": "LIMIT = 1\n", "app/infra/a.py": "from app.services.conf import LIMIT\n"}
    agent = start(folder.commit({ADR_PATH: adr(rule), **files}))
    steps = {
        "move": "git mv app/services/conf.py app/services/settings.py",
        "copy": "cp app/services/conf.py app/services/settings.py",
        "edit": "sed -i.bak s/conf/settings/ app/infra/a.py && rm app/infra/a.py.bak",
        "remove": "rm app/services/conf.py",
    }
    assert "block" not in [agent.sh(steps[step]) for step in order.split(", ")]
    assert (agent.sh("git add -A && git commit -qm rename"), agent.finish()) == ("allow", "")


def test_a_merge_begun_before_the_turn(project, start):
    project.sh("git checkout -qb theirs")
    project.commit({"src/app.py": "a = legacy_client.get(1)\n", "src/theirs.py": BAD}).sh("git checkout -q main")
    project.commit({"src/app.py": "a = 2\n"}).sh("! git merge theirs")
    agent = start(project)
    assert agent.write("src/theirs.py", BAD + BAD) == "block"
    assert agent.write("src/app.py", "a = 2\n") == "allow"
    assert agent.write("src/app.py", "a = legacy_client.get(2)\n") == "allow"
    assert (agent.sh("git add -A && git commit -qm merge"), agent.finish()) == ("allow", "")


@pytest.mark.parametrize(
    ("path", "before", "is_allowed"),
    [("vault/draft.sql", "draft\n", True), ("vault/1.sql", "one\n", False), ("src/build/a.py", None, True)],
    ids=["uncommitted and frozen", "committed and frozen", "ignored"],
)
def test_the_library_agrees_with_the_gate(project, start, path, before, is_allowed):
    project.commit({ADR_PATH: adr(SCOPED_RULE, "FREEZE_PATH: vault/**"), "vault/1.sql": "one\n"})
    agent = start(project.write({"vault/draft.sql": "draft\n"}))
    by_change = Gate.open().check_changes([FileChange(path, before, BAD)])
    by_command = Gate.open().check_command(f"mkdir -p src/build; echo 'import legacy_client' > {path}")
    verdicts = [not by_change.violations, not by_command.violations, agent.write(path, BAD) == "allow"]
    assert verdicts == [is_allowed] * 3


def test_the_person_is_told_once_of_a_file_with_no_reader(folder, start):
    agent = start(folder.commit({ADR_PATH: adr("FORBID_DEPENDENCY: httpoison")}))
    assert agent.write("lib/a.ex", "import A\n") == "allow"
    assert ".ex" in agent.finish()
    agent.turn()
    assert (agent.write("lib/a.ex", "import B\n"), agent.finish()) == ("allow", "")


def test_accepting_a_proposal_is_for_a_person(project, start, mneme):
    project.commit({"adrs/0002-next.md": adr("FORBID_CALL: eval", title="2. No eval", status="Proposed")})
    agent, accepted = start(project), adr("FORBID_CALL: eval", title="2. No eval")
    assert agent.write("adrs/0002-next.md", accepted) == "approve"
    assert "is accepted, which is for a person to do" in agent.said
    project.write({"adrs/0002-next.md": accepted})
    assert mneme("check", "--fail-on", "weakening").code == 0
