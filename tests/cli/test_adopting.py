"""From a file of instructions to an enforced rule: draft, try, accept and report."""

import inspect
import json
import os
import re
import subprocess

import pytest

from mneme.api.tools import TOOL_NAMES, Tools
from mneme.drafting import reference
from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.gate.storage import journal
from mneme.render import context
from mneme.retrieval.focus import Focus
from mneme.rules import DIRECTIVES
from tests.support.projects import ADR_PATH, BAD, PLUGIN, adr, tree

INSTRUCTIONS = {
    "AGENTS.md": "# Notes\n\n- Use pnpm, never npm.\n- Never use `requests`.\n- Never call `eval()`.\n",
    "a.py": "import requests\n",
}
LAYERS = "REQUIRE_LAYERS: [app.web, app.db]"
APP = {"app/__init__.py": "", "app/web.py": "import app.db\n", "app/db.py": "import app.web\n"}


def statuses(mneme):
    return [decision["status"] for decision in mneme("list", "--all", "--json").json]


def test_from_no_adrs_to_a_block(folder, mneme):
    folder.commit(INSTRUCTIONS)
    assert mneme("init").out.endswith("\n3 drafts waiting.\n")
    before = tree(folder.root)
    first = mneme("draft", "--json").json[0]
    assert (first["kind"], first["source"], tree(folder.root)) == (
        "FORBID_COMMAND",
        {"path": "AGENTS.md", "line": 3},
        before,
    )
    mneme("draft", "--write")
    assert mneme("init").out.endswith("\n3 drafts waiting.\n")
    assert mneme("check", "--command", "npm i").code == 0
    assert mneme("accept", "--all").out.endswith("3 decisions in force: 3 enforced, 0 guidance only.\n")
    assert (mneme("check", "--command", "npm i").code, mneme("lint").code) == (2, 0)


def test_a_draft_that_was_edited_is_not_proposed_again(folder, mneme):
    folder.commit(INSTRUCTIONS)
    mneme("draft", "--write")
    folder.sh("sed -i 's/FORBID_COMMAND: npm/FORBID_COMMAND: npm install/' .mneme/rules.md")
    assert mneme("draft", "--write", "--json").json == []


def test_adopting_with_no_adrs_adds_two_files(folder, mneme):
    folder.commit({**INSTRUCTIONS, "uv.lock": "", "web/yarn.lock": ""})
    for command in (["init"], ["draft", "--write"], ["accept", "--all"]):
        mneme(*command)
    assert folder.sh("git ls-files --others").split() == [".mneme/config.toml", ".mneme/rules.md"]
    assert folder.read(".mneme/rules.md").count("\n## ") == 4


def test_a_draft_goes_stale_with_its_sentence(folder, mneme):
    folder.commit(INSTRUCTIONS)
    mneme("draft", "--write")
    mneme("accept", "--all")
    assert "Source: AGENTS.md\n\n> Use pnpm, never npm.\n" in folder.read(".mneme/rules.md")
    folder.commit({"AGENTS.md": INSTRUCTIONS["AGENTS.md"].replace("Use pnpm, never npm.", "Any manager will do.")})
    assert mneme("check", "--command", "npm i").code == 0
    assert "do-not-use-npm is stale" in mneme("lint").out
    assert mneme("draft", "--json").json == []


def test_a_draft_from_an_adr_goes_into_that_adr(folder, mneme):
    text = "# 1. HTTP\n\n## Status\n\nAccepted\n\n## Decision\n\nNever use `requests`. Never run `curl`.\n"
    folder.commit({"docs/adr/0001-http.md": text})
    mneme("draft", "--write")
    assert folder.sh("git status --porcelain") == " M docs/adr/0001-http.md\n"
    assert "```mneme proposed\n- FORBID_DEPENDENCY: requests" in folder.read("docs/adr/0001-http.md")
    assert mneme("check", "--command", "curl x").code == 0
    assert mneme("draft", "--json").json == []
    mneme("accept", "--all")
    assert mneme("check", "--command", "curl x").code == 2


def test_a_trial_with_no_argument_tries_the_whole_policy(folder, mneme):
    folder.commit({"AGENTS.md": "- Never call `eval()`.\n- Avoid `print()`.\n- Never use `requests`.\n"})
    assert "the project has no rule to try" in mneme("try").err
    folder.commit({"a.py": "eval(x)\nimport requests\n"}).commit({"b.py": "print(1)\n"})
    mneme("draft", "--write")
    mneme("accept", "do-not-call-eval")
    shown = mneme("try").out
    assert "do-not-call-eval: Do not call `eval()`\n  FORBID_CALL" in shown
    assert "do-not-use-requests (proposed)" in shown
    assert shown.endswith("In all, 3 rules would have stopped 1 of the last 3 commits.\n")


def test_a_trial_of_the_whole_policy_only_lists_what_commits_cannot_show(folder, mneme):
    folder.commit({"a.py": "", "ruff.toml": '[lint.flake8-tidy-imports.banned-api]\nrequests.msg = "Use httpx."\n'})
    mneme("add", "safe-git")
    mneme("draft", "--write")
    shown = mneme("try").out
    assert "It stands for 1 ban today:\n      ruff.toml:2: do not import, declare or install `requests`" in shown
    assert "commits do not show:\n  safe-git/no-force-push: No force push\n  safe-git/keep-what" in shown


@pytest.mark.parametrize(
    ("host", "words"),
    [("claude", "Claude Code is not on PATH"), ("cursor", "mneme-draft skill"), ("codx", "Did you mean codex?")],
)
def test_an_agent_that_cannot_be_run_is_named_and_nothing_is_written(folder, mneme, monkeypatch, host, words):
    before = tree(folder.commit(INSTRUCTIONS).root)
    monkeypatch.setattr("mneme.hosts.drafter.run.find_program", lambda _name: None)
    outcome = mneme("draft", "--with", host)
    assert outcome.code == 3
    assert words in outcome.err
    assert tree(folder.root) == before


def test_a_person_goes_through_the_proposals(folder, mneme):
    folder.commit(INSTRUCTIONS)
    mneme("draft", "--write")
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"y\nwhat\nn\ns\n")
    shown = subprocess.run(["mneme", "accept"], stdin=terminal, capture_output=True, text=True, check=True).stdout
    os.close(keyboard), os.close(terminal)
    assert 'From AGENTS.md: "Never use `requests`."' in shown
    assert "a.py:1: import requests" in shown
    assert statuses(mneme) == ["accepted", "rejected", "proposed"]
    assert mneme("draft", "--json").json == []
    assert "Give the ids to accept, or --all." in mneme("accept").err


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "0001-a.md",
            "\ufeff# A draft\r\n\r\n## Status\r\n\r\nUnder review (May)\r\n",
            "\ufeff# A draft\r\n\r\n## Status\r\n\r\nAccepted (May)\r\n",
        ),
        ("0001-a.md", "---\nstatus: 'draft'\n---\n# A draft\n", "---\nstatus: 'accepted'\n---\n# A draft\n"),
        ("0001-a.rst", "A\n===\n\n:Status: Proposed\n", "A\n===\n\n:Status: Accepted\n"),
    ],
)
def test_accepting_changes_only_the_status(folder, mneme, name, before, after):
    folder.commit({f"adr/{name}": before})
    assert "Left as proposed, since they have no rules: ADR-0001" in mneme("accept", "--all").out
    assert [mneme("accept", "1").code, mneme("accept", "1").code] == [0, 0]
    assert folder.read(f"adr/{name}") == after


def test_one_bad_id_accepts_nothing(folder, mneme):
    folder.commit({"adr/0001-a.md": adr(status="Proposed"), "adr/0002-b.md": adr(status="Rejected")})
    assert [mneme("accept", "1", other).code for other in ("2", "3")] == [3, 3]
    assert statuses(mneme) == ["proposed", "rejected"]


def test_a_trial_shows_files_debt_and_commits_and_changes_nothing(project, mneme):
    project.commit({"src/a.py": "eval('1')\n"}).sh(
        "git commit -q --amend -m 'Evaluate input'; git mv src/a.py src/b.py"
    )
    project.commit()
    before = tree(project.root)
    shown = mneme("try", "FORBID_CALL: eval").out
    assert "Reads 3 files.\n  Debt today, which never blocks: 1 finding in 1 file.\n    src/b.py:1: eval('1')" in shown
    assert re.search(r"Would have stopped 1 of the last 3 commits.\n    \w{8} Evaluate input \(src/a.py:1\)", shown)
    (recent,) = mneme("try", "ADR-1", "--commits", 2, "--json").json["rules"]
    assert (recent["debt_count"], recent["commits_tried"], recent["stopped"]) == (2, 2, [])
    assert tree(project.root) == before
    assert "It judges an agent's calls" in mneme("try", "FORBID_COMMAND: npm").out
    assert "Did you mean FORBID_DEPENDENCY?" in mneme("try", "FORBID_IMPORT: a").err


def test_a_trial_samples_many_files_and_says_what_is_amiss(folder, mneme):
    folder.commit({"a.py": "eval(x)\n" * 20, "z.py": "eval(y)\n"})
    assert "z.py:1: eval(y)" in mneme("try", "FORBID_CALL: eval").out
    assert "Covers 0 files." in mneme("try", "FORBID_HAND_EDIT: gen/**").out
    assert "Write a kind and a value" in mneme("try", "never use npm").err


def test_a_terminal_gets_whole_words(folder):
    folder.commit({"a.py": ""})
    screen, terminal = os.openpty()
    narrow = os.environ | {"COLUMNS": "40"}
    subprocess.run(["mneme", "try", "FORBID_HAND_EDIT: a.py"], stdout=terminal, env=narrow, check=True)
    lines = os.read(screen, 4096).decode().splitlines()
    os.close(screen)
    os.close(terminal)
    assert lines[:2] == ["FORBID_HAND_EDIT (fail): do not edit", "    `a.py` by hand, but only by running"]


def test_a_finding_gives_a_drafted_sentence_once(folder, mneme):
    folder.commit(INSTRUCTIONS)
    mneme("draft", "--write")
    mneme("accept", "--all")
    assert mneme("check", "--command", "npm i").out.count("Use pnpm, never npm.") == 1


@pytest.mark.parametrize("mention", ["src/p59/a.py", "@src/p59/a.py", "./src/p59/a.py:12"])
def test_the_rule_that_a_prompt_is_about_is_kept(project, mention):
    rules = [f"FORBID_CALL:\n    value: f{n}\n    include_paths: [src/p{n}/**]" for n in range(60)]
    project.commit({ADR_PATH: adr(*rules)})
    assert "`f59`" in context.render(Project.around(".").corpus.decisions, 2000, focus=Focus.of(f"Tidy {mention}."))


def test_a_rule_that_can_read_nothing_is_never_called_enforced(folder, mneme):
    folder.commit({ADR_PATH: adr("FORBID_CALL:\n    value: eval\n    include_paths: [lib/**]"), "lib/a.ex": ""})
    assert "1 rule, 1 can read no file" in mneme("list").out
    assert "0 enforced, 0 guidance only, 1 whose rules can read no file" in mneme("init").out
    assert "not enforced: its rules can read no file" in mneme("report").out
    assert Tools(Project.around("."), ".").status()["enforced"] == 0


def test_the_report(project, mneme):
    waivers = "legacy_client # mneme: allow ADR-1 until=2999-01-01 a | <b>\nlegacy_client # mneme: allow ADR-1 until=2020-01-01 old\n"
    project.commit(
        {
            "adrs/0002-b.md": adr(LAYERS, title="Layers"),
            "adrs/0003-c.md": adr(title="Be kind"),
            "src/w.py": waivers,
            **APP,
        }
    )
    entries = [journal.Entry("1", "write", outcome, "ADR-0001") for outcome in ("blocked", "approval_given")]
    journal.store(journal.journal_path(Project.around(".")), [(0, entry) for entry in entries])
    lines = mneme("report").out.splitlines()
    assert "| ADR-0001: HTTP goes through the gateway | enforced | 3 | 2 | 1 | 1 |" in lines
    assert "| ADR-0003: Be kind | guidance only |  |  |  |  |" in lines
    assert r"| `src/w.py:1` | 2999-01-01 | a \| \<b\> |" in lines
    assert "| `src/w.py:2` | expired on 2020-01-01 | old |" in lines
    start = lines.index("flowchart TD")
    assert lines[start + 1 : start + 6] == [
        '  n0["app.web"]',
        '  n1["app.db"]',
        "  n0 --> n1",
        '  n1 -.->|"1 offending import"| n0',
        "  linkStyle 1 stroke:red,stroke-width:2px",
    ]
    first = mneme("report", "--json").json["decisions"][0]
    assert (first["enforced"], len(first["debt"]), first["blocked"]) == (True, 3, 1)


def test_a_diagram_names_the_members_that_a_wildcard_stands_for(folder, mneme):
    folder.commit(
        {ADR_PATH: adr("REQUIRE_INDEPENDENCE: src/*"), "src/a.ts": "import './b/x'", "src/b/x.ts": "import '../a'"}
    )
    (diagram,) = mneme("report", "--json").json["decisions"][0]["diagrams"]
    assert [line.strip() for line in diagram.splitlines()[1:5]] == [
        'n0["src/a"]',
        'n1["src/b"]',
        'n0 -.->|"1 offending import"| n1',
        'n1 -.->|"1 offending import"| n0',
    ]


def test_a_branchs_report_has_only_what_it_introduces(project, mneme):
    project.sh("git checkout -qb work")
    project.commit({"src/n.py": BAD, ADR_PATH: adr(status="Deprecated")})
    outcome = mneme("report", "--base", "main", "--policy-from", "main")
    assert (outcome.code, outcome.out.splitlines()[0]) == (0, "# Decisions: FAIL")
    assert "- `src/n.py:1`: `import legacy_client`" in outcome.out
    assert ("becomes deprecated" in outcome.out, "debt.py" in outcome.out) == (True, False)


def test_the_log_fits_80_columns(project, mneme):
    entry = journal.Entry(
        "1", "execute_code", "approval_unavailable", "ADR-0001", None, "deep/" * 30, 7, "a long reason " * 9
    )
    journal.store(journal.journal_path(Project.around(".")), [(1e9, entry)])
    lines = mneme("log").out.splitlines()
    assert (max(map(len, lines)) <= 80, "approval_unavailable" in lines[1]) == (True, True)


@pytest.fixture
def tools(project):
    return Tools(Project.around("."), str(project.root))


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("FORBID_CALL:\n  value: eval\n  examples: {bad: ['exec(x)']}", "does not catch the bad example"),
        ("FORBID_LITERAL:\n  value: eval\n  examples: {good: ['m.eval()']}", "catches the good example"),
        ("FORBID_CALL:\n  value: eval\n  include_paths: [scr/**]", "can read no file"),
        ("FORBID_DEPENDENCY: requests, httpx", "matches nothing"),
    ],
)
def test_an_unsound_proposal_is_refused(project, tools, mneme, rule, words):
    with pytest.raises(MnemeError, match=words):
        tools.propose("T", "D", constraints=[rule])
    assert words in mneme("new", "T", "--status", "proposed", "--rule", rule).err
    assert statuses(mneme) == ["accepted"]


def test_an_agent_tries_and_proposes_and_a_person_accepts(project, tools, mneme, monkeypatch):
    monkeypatch.setattr("mneme.api.tools.Tools.trial_seconds", 600)  # A busy machine must not cut the trial short.
    rule = "- FORBID_CALL:\n    value: __import__\n    examples: {bad: ['__import__(x)'], good: ['f(x)']}"
    (tried,) = getattr(tools, "try")(rule)["rules"]
    assert (tried["files"]["readable"], tried["problems"], tried["debt_count"]) == (2, [], 0)
    written = [
        tools.propose("No dynamic imports", "Import by name.", "It hides edges.", ["Be kind.", rule]) for _ in "12"
    ]
    assert [entry["created"] for entry in written] == [True, False]
    assert "```mneme\n- FORBID_CALL:" in project.read(written[0]["path"])
    project.write({"src/n.py": "__import__('a')\n"})
    assert mneme("check").code == 0
    mneme("accept", written[0]["id"])
    assert "why: It hides edges." in mneme("check").out


def test_the_reference_has_a_sound_example_of_every_kind(project, tools, mneme):
    assert tools.reference()["text"] == mneme("draft", "--reference").out
    fences = re.findall(r"(?s)```mneme\n.*?```\n", reference.text())
    assert {re.search(r"- (\w+):", fence)[1] for fence in fences} == set(DIRECTIVES)
    project.commit({ADR_PATH: adr() + "\n".join(fences)})
    assert [problem for problem in mneme("lint", "--json").json["problems"] if problem["level"] == "error"] == []


def test_the_plugin_describes_each_tool_as_it_is():
    described = json.loads((PLUGIN / "tools.json").read_text())
    assert [tool["name"] for tool in described] == [f"mneme_{name}" for name in TOOL_NAMES]
    for name, tool in zip(TOOL_NAMES, described, strict=True):
        method = getattr(Tools, name)
        assert (tool["description"], ["self", *tool["parameters"]["properties"]]) == (
            method.__doc__,
            list(inspect.signature(method).parameters),
        )
        assert f"- {tool['name']}\n" in (PLUGIN / "plugin.yaml").read_text()
