"""What an unattended agent can see and propose. `tests/hosts/real/drafting.py` runs the agents themselves."""

import pytest

from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.hosts.drafter import task
from mneme.hosts.drafter.tools import DraftingTools
from tests.support.projects import adr

SENTENCE = "Times always come from the **clock** module."
RULE = "FORBID_CALL:\n  value: time.time\n  examples: {bad: ['time.time()'], good: ['clock.now()']}"
FILES = {"AGENTS.md": f"# Notes\r\n\r\n{SENTENCE}\r\n", "a.py": "import time\nKEY = 1\n", ".gitignore": ".env\n"}


@pytest.fixture
def tools(folder):
    folder.commit(FILES).write({".env": "KEY=1\n", "../outside.txt": "KEY=2\n"})
    folder.sh("ln -s .env inner && ln -s ../outside.txt outer && ln -s AGENTS.md CLAUDE.md")
    return DraftingTools(Project.around("."))


@pytest.mark.parametrize("path", [".env", "inner", "outer", "../outside.txt", ".git/config"])
def test_only_what_git_would_commit_is_read(tools, path):
    with pytest.raises(MnemeError, match="no text file"):
        tools.read(path)


def test_a_search_passes_over_the_rest_too(tools):
    assert tools.grep("KEY")["lines"] == ["a.py:2: KEY = 1"]
    assert ".env" not in tools.files()["paths"]


def test_a_long_file_is_read_in_parts(tools, folder):
    folder.write({"long.txt": "123456789\n" * 3000})
    first = tools.read("long.txt")
    second = tools.read("long.txt", first["next_line"])
    assert first["text"] + second["text"] == folder.read("long.txt")
    assert second["next_line"] is None


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"quotation": "Never call time.time."}, "not a sentence of AGENTS.md"),
        ({"quotation": "..."}, "not a sentence of AGENTS.md"),
        ({"source": "GUIDE.md"}, "no text file"),
        ({"source": "adrs/0001-a.md"}, "no accepted ADR"),
        ({"constraints": []}, "has no rule"),
        ({"constraints": ["Be kind."]}, "does not name its kind"),
        ({"constraints": ["FORBID_CALL: time.time"]}, "lacks a bad example"),
        ({"constraints": [RULE.replace("clock.now", "time.time")]}, "catches the good example"),
    ],
)
def test_a_proposal_must_quote_its_source_and_pass_its_examples(tools, folder, change, words):
    folder.write({"adrs/0001-a.md": adr(status="Rejected") + SENTENCE})
    proposal = {"title": "Use the clock", "source": "AGENTS.md", "quotation": SENTENCE, "constraints": [RULE]}
    with pytest.raises(MnemeError, match=words):
        tools.propose(**proposal | change)
    assert not (folder.root / ".mneme").exists()


def test_a_proposal_is_made_once_and_holds_when_accepted(tools, folder, mneme):
    proposal = ("Use the clock", "./AGENTS.md:3", "Times always come from the clock module.", [RULE])
    assert tools.propose(*proposal)["id"] == "use-the-clock"
    with pytest.raises(MnemeError, match="use-the-clock has FORBID_CALL"):
        tools.propose(*proposal)
    mneme("accept", "--all")
    assert mneme("lint").code == 0
    assert mneme("check", "--command", "echo 'time.time()' >> a.py").code == 2


def test_the_task_has_the_skill_the_documents_and_the_rules_so_far(tools):
    tools.propose("Use the clock", "AGENTS.md", SENTENCE, [RULE])
    project = Project.around(".")
    text = task.text(project.corpus, project.disk(), [])
    assert text.startswith("# Write mneme rules")
    assert "in chat" not in text
    assert 'to draft from: ["AGENTS.md"]' in text
    assert '["FORBID_CALL: time.time"]' in text
