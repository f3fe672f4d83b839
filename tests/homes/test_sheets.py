"""Rule sheets, proposed fences and decisions that go stale."""

import pytest

from mneme import Gate, MnemeError
from mneme.decisions.writing import authoring
from mneme.decisions.writing.proposing import propose_in_adr, propose_in_sheet
from mneme.gate.project import Project
from mneme.model import Status
from tests.support.projects import ADR_PATH, BAD, SCOPED_RULE, adr

PATH = ".mneme/rules.md"
SHEET = """\
# Rules

## One HTTP client

The old one has no time-outs.

```mneme
- FORBID_DEPENDENCY: requests
```

## Don't use `eval`!

```mneme proposed
- FORBID_CALL: eval
```

## Keep functions short

They are read more often than written.
"""
QUOTING = "## No requests\n\nSource: {}\n\n> Never use `requests`.\n\n```mneme\n- FORBID_DEPENDENCY: requests\n```\n"


def statuses(mneme):
    return {decision["id"]: decision["status"] for decision in mneme("list", "--all", "--json").json}


def corpus_of(folder):
    return Project(str(folder.root)).corpus


@pytest.mark.parametrize("text", [SHEET, "\ufeff" + SHEET.replace("\n", "\r\n"), SHEET.removeprefix("# Rules\n\n")])
def test_each_section_is_a_decision(text, folder, mneme, new_agent):
    agent = new_agent(folder.commit({PATH: text}).root)
    assert statuses(mneme) == {
        "one-http-client": "accepted",
        "dont-use-eval": "proposed",
        "keep-functions-short": "accepted",
    }
    assert agent.write("a.py", "eval('1')\n") == "allow"
    assert agent.write("a.py", "import requests\n") == "block"
    assert "one-http-client" in agent.said
    assert "The old one has no time-outs." in agent.said

    assert mneme("accept", "--all").code == 0
    assert folder.read(PATH) == text.replace("mneme proposed", "mneme")


def test_a_broken_section_takes_no_other_with_it(folder, mneme):
    folder.commit({PATH: SHEET + "\n## Broken\n\n```mneme\n- FORBID_CAL: x\n```\n"})
    outcome = mneme("check", "--command", "echo import requests > a.py", "--json")
    assert outcome.places == ["a.py:1"]
    assert ".mneme/rules.md:24: " in outcome.err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# Rules\n\n```mneme\n- FORBID_CALL: eval\n```\n", "in no section"),
        ("### A\n\n- FORBID_CALL: eval\n", "in no section"),
        ("## A\n\n```mneme propsed\n- FORBID_CALL: eval\n```\n", "Did you mean mneme proposed?"),
        ("## A\n\n```mneme proposed\n- FORBID_CAL: eval\n```\n", "a proposed rule does not load"),
        ("## A\n\nFORBID_CALL: eval\n", "this FORBID_CALL is not enforced"),
        ("## A\n\n## a\n", "the id a is also used"),
        ("## A\n\nStatus: proposed\n\n- FORBID_CALL: eval\n", "a section has no status"),
        ("## !\n", "no word to make an id of"),
    ],
)
def test_what_is_not_enforced_is_said(text, words, folder, mneme):
    folder.commit({PATH: text})
    outcome = mneme("lint")
    assert outcome.code
    assert words in outcome.out


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("DEPENDENCY: requests", "DEPENDENCY: urllib3", "approve"),
        ("```mneme\n", "```mneme proposed\n", "approve"),
        ("mneme proposed", "mneme", "approve"),
        ("no time-outs", "no retries", "allow"),
        ("# Rules\n", "# Rules\n\n## More\n\n- FORBID_CALL: exec\n", "allow"),
    ],
)
def test_an_agent_may_not_weaken_a_sheet_or_accept_in_it(old, new, verdict, folder, new_agent):
    assert new_agent(folder.commit({PATH: SHEET}).root).write(PATH, SHEET.replace(old, new)) == verdict


@pytest.mark.parametrize("text", [adr(SCOPED_RULE), adr(SCOPED_RULE) + "\n## Notes\n\nNone.", "# 1. HTTP\r\n\r\nText."])
def test_an_accepted_adr_can_hold_a_proposal(text, project, mneme, new_agent):
    project.commit({ADR_PATH: text})
    corpus = corpus_of(project)
    proposal = propose_in_adr(corpus, corpus.find("1"), ["FORBID_CALL: eval"])
    assert [rule.value for rule in proposal.rules] == ["eval"]
    assert corpus_of(project).find("1").rules == corpus.find("1").rules

    agent = new_agent(project.root)
    assert agent.write("a.py", "eval('1')\n") == "allow"
    assert agent.write(ADR_PATH, project.read(ADR_PATH).replace("mneme proposed", "mneme")) == "approve"
    assert mneme("accept", "1").code == 0
    agent.turn()
    assert agent.write("b.py", "eval('2')\n") == "block"


def test_a_broken_proposal_leaves_the_rules_in_force_and_is_not_accepted(project, mneme):
    text = adr(SCOPED_RULE) + "\n```mneme proposed\n- FORBID_CALL: eval\n- FORBID_CAL: x\n```\n"
    project.commit({ADR_PATH: text}).write({"src/new.py": BAD})
    assert mneme("check").code == 2
    assert mneme("accept", "--all").code == 3
    assert project.read(ADR_PATH) == text


def test_a_rejected_proposal_is_remembered_and_its_adr_stays_in_force(project, mneme):
    corpus = corpus_of(project)
    propose_in_adr(corpus, corpus.find("1"), ["FORBID_CALL: eval"])
    propose_in_sheet(corpus, "No exec", ["FORBID_CALL: exec"])
    for proposal in corpus_of(project).proposals:
        authoring.set_status(corpus, proposal, Status.REJECTED)
    assert statuses(mneme) == {"no-exec": "rejected", "ADR-0001": "accepted"}
    assert [rule.value for each in corpus_of(project).decisions for rule in each.rejected_rules] == ["exec", "eval"]


def test_prose_cannot_bring_rules_into_force(folder):
    smuggled = "x\n\n## Y\n\n```mneme\n- FORBID_CALL: print\n```"
    corpus = corpus_of(folder.commit())
    for text in (smuggled, "- FORBID_CALL: print", "<!-- x", "~~~ x"):
        propose_in_sheet(corpus, text, ["FORBID_CALL: eval"], why=text, source=text, quote=text)
    assert Gate.open().decisions == ()
    with pytest.raises(MnemeError):
        propose_in_sheet(corpus, "T", ["FORBID_CAL: eval"])


def test_new_writes_a_section(folder, mneme):
    folder.commit({"a.py": ""})
    for _ in range(2):
        assert mneme("new", "--sheet", "No eval", "--rule", "FORBID_CALL: eval").out == f"{PATH}\n"
    assert statuses(mneme) == {"no-eval": "accepted", "no-eval-2": "accepted"}


@pytest.mark.parametrize(
    ("source", "text", "is_stale"),
    [
        ("AGENTS.md", "- **Never** use\r\n  _requests_\r\n", False),
        ("AGENTS.md", "Never use [requests](https://example.invalid).", False),
        ("AGENTS.md", "Use `requests`.", True),
        ("AGENTS.md", "Never use `requestsx`.", True),
        ("`AGENTS.md:12`", "Use it.", True),
        ("[our guide](../AGENTS.md#http)", "Use it.", True),
        ("GONE.md", "Never use `requests`.", True),
        ("the meeting in May", "Use it.", False),
        ("https://example.invalid/guide", "Use it.", False),
        ("../outside.md", "Use it.", False),
    ],
)
def test_a_decision_is_stale_once_its_words_are_gone(source, text, is_stale, folder, mneme, new_agent):
    folder.commit({PATH: QUOTING.format(source), "AGENTS.md": text, "a.py": ""})
    assert new_agent(folder.root).write("a.py", "import requests\n") == ("approve" if is_stale else "block")
    linted = mneme("lint")
    assert linted.code == int(is_stale)
    assert ("no-requests is stale" in linted.out) is is_stale


def test_taking_the_words_away_is_a_weakening(folder, mneme, new_agent):
    folder.commit({PATH: QUOTING.format("AGENTS.md"), "AGENTS.md": "Never use `requests`.\n"})
    agent = new_agent(folder.root)
    assert agent.write("AGENTS.md", "Be brief.\n\nNever use `requests`.\n") == "allow"
    assert agent.write("AGENTS.md", "Be brief.\n") == "approve"
    assert "goes stale" in agent.said

    folder.sh("git switch -qc work")
    folder.commit({"AGENTS.md": "Be brief.\n"})
    assert mneme("check", "--base", "main", "--fail-on", "weakening").code == 2
    folder.commit({"a.py": "import requests\n"})
    assert mneme("check", "--base", "main").code == 2
