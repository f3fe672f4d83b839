"""`mneme add`, `update` and `remove`, against real repositories."""

import pytest

from mneme.decisions.sharing import sources
from tests.support.projects import Folder, adr, tree

HTTP = adr("FORBID_DEPENDENCY: requests", title="1. One client")
SHEET = "## No eval\n\nSource: AGENTS.md\n\n> Never.\n\n```mneme\n- FORBID_CALL: eval\n```\n"


@pytest.fixture
def org(tmp_path):
    return Folder(tmp_path / "org").commit({"docs/adr/0001-http.md": HTTP, "setup.py": "raise SystemExit\n"})


def ids(mneme):
    return [decision["id"] for decision in mneme("list", "--json").json if "/" in decision["id"]]


def test_only_the_decisions_are_copied_and_they_hold_in_a_worktree(project, org, mneme, monkeypatch):
    org.commit({".mneme/rules.md": SHEET, ".mneme/config.toml": 'mode = "warn"\n'})
    assert "org/ADR-0001: One client" in mneme("add", org.root.as_uri()).out
    assert sorted(tree(project.root / ".mneme/shared/org")) == ["0001-http.md", "rules.md", "source.toml"]
    assert org.sh("git rev-parse HEAD").strip() in project.read(".mneme/shared/org/source.toml")
    assert "added already" in mneme("add", org.root.as_uri()).out

    project.commit().sh("rm -rf ../org; git worktree add -q ../tree")
    monkeypatch.chdir("../tree")
    outcome = mneme("check", "--command", "echo 'import requests; eval(1)' > a.py", "--json")
    assert outcome.code == 2
    assert [finding["decision_id"] for finding in outcome.json["violations"]] == ["org/ADR-0001", "org/no-eval"]


def test_a_tag_of_a_repository_that_is_only_rules(project, tmp_path, mneme):
    source = Folder(tmp_path / "rules").commit({"rules.md": SHEET, "0001-http.md": HTTP, "README.md": "# Ours\n"})
    source.sh("git tag v1")
    source.commit({"rules.md": None})
    mneme("add", "../rules#v1", "--as", "team")
    assert mneme("update").out == "team is up to date.\n"
    assert ids(mneme) == ["team/ADR-0001", "team/no-eval"]


def test_update_shows_what_changed_and_remove_takes_it_out(project, org, mneme):
    mneme("add", "../org")
    org.commit({"docs/adr/0001-http.md": None, "docs/adr/0002-eval.md": adr("FORBID_CALL: eval", title="2. No eval")})
    said = mneme("update").out
    assert '- org/ADR-0001 "One client" is removed, with FORBID_DEPENDENCY requests' in said
    assert '+ org/ADR-0002 "No eval": ' in said
    assert ids(mneme) == ["org/ADR-0002"]
    assert "Did you mean org?" in mneme("remove", "orgs").err
    assert mneme("remove", "org").code == 0
    assert ids(mneme) == []


@pytest.mark.parametrize(
    ("breaking", "words"),
    [
        ("rm -rf .git", "cannot be fetched"),
        ("echo '- FORBID_CAL: x' >> docs/adr/0001-http.md; git commit -qam x", "does not load"),
        ("git rm -qr docs; printf '## \\351' > rules.md; git add .; git commit -qm x", "rules.md:1: the file is not"),
        ("git rm -qr docs; git commit -qm x", "has no decisions"),
        ("ln -s $PWD/../project/adrs/0001-http.md docs/adr/0002-a.md; git add .; git commit -qm x", "a link leads"),
        ("echo $PWD/../project/adrs > .adr-dir; git add .; git commit -qm x", "which is outside it"),
        ("cp docs/adr/0001-http.md 'docs/adr/0002\\..\\x.md'; git add .; git commit -qm x", "not a plain file name"),
    ],
)
def test_a_bad_source_changes_nothing(breaking, words, project, org, mneme):
    mneme("add", "../org")
    before = tree(project.root)
    org.sh(breaking)
    for outcome in (mneme("update"), mneme("add", "../org", "--as", "other")):
        assert outcome.code == 3
        assert words in outcome.err
    assert tree(project.root) == before


@pytest.mark.parametrize(
    "arguments",
    [
        ["../org", "--as", "../out"],
        ["../org", "--as", "user"],
        ["../org", "absent"],
        ["../org", "file:///absent/repository"],
        ["ext::touch ran", "--as", "x"],
    ],
)
def test_a_bad_argument_adds_nothing(arguments, project, org, mneme):
    before = tree(project.root)
    assert mneme("add", *arguments).code == 3
    assert tree(project.root) == before


def test_a_failed_fetch_gives_gits_reason_alone(project, org, mneme):
    said = mneme("add", "../org#absent").err
    assert "it cannot be fetched: Remote branch absent not found in upstream origin. Check the address" in said


def test_a_folder_as_a_source_is_said_to_serve_one_machine(project, org, mneme):
    assert "only on this machine" in mneme("add", "../org").out
    assert "only on this machine" not in mneme("add", "secrets").out


def test_edits_to_a_copy_are_not_lost_unasked(project, org, mneme):
    path = ".mneme/shared/org/0001-http.md"
    mneme("add", "../org")
    project.write({path: HTTP.replace("\n", "\r\n")})
    assert mneme("update").code == 0
    project.write({path: HTTP + "Ours.\n"})
    assert "has been edited here" in mneme("update").err
    assert mneme("update", "--force").code == 0
    assert project.read(path) == HTTP


@pytest.mark.parametrize(
    ("source", "recorded"),
    [
        ("https://ann:secret@example.invalid/a.git", "https://example.invalid/a.git"),
        ("https://token@example.invalid/a.git", "https://example.invalid/a.git"),
        ("ssh://git@example.invalid/a.git", "ssh://git@example.invalid/a.git"),
        ("git@example.invalid:org/a.git#v1", "git@example.invalid:org/a.git#v1"),
    ],
)
def test_no_login_is_recorded(source, recorded):
    assert sources.without_login(source) == recorded
    assert sources.default_name(source) == "a"


@pytest.mark.parametrize("command", ["mneme remove org", "mneme update", "rm -r .mneme/shared/org"])
def test_an_agent_needs_a_person_to_drop_shared_rules(command, project, org, mneme, new_agent):
    mneme("add", "../org")
    org.commit({"docs/adr/0001-http.md": adr(title="1. One client")})
    agent = new_agent(project.commit().root)
    assert agent.sh(command) == "approve"
    assert agent.sh(command, approving=True) == "allow"
    assert agent.write("a.py", "import requests\n") == "allow"


def test_a_source_that_both_have_added_gives_one_finding(project, org, person, mneme, new_agent):
    mneme("add", "../org", "--user")
    assert mneme("check", "--command", "echo import requests > a.py").code == 0
    agent = new_agent(project.root)
    assert agent.write("a.py", "import requests\n") == "block"
    alone = agent.said
    mneme("add", "../org")
    agent.turn()
    assert agent.write("a.py", "import requests\n") == "block"
    assert agent.said.count("a.py") == alone.count("a.py")


def test_the_packs_are_added_by_name(project, mneme):
    assert mneme("add", *sources.pack_names()).code == 0
    assert {name.partition("/")[0] for name in ids(mneme)} == {"safe-git", "secrets", "honest-tests", "no-suppressions"}
    assert mneme("check").code == 0
    assert mneme("update", "secrets").out == "secrets is up to date.\n"
