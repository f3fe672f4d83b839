"""`mneme draft --with HOST` in the real hosts. `./dev hosts` runs this file, which `./dev test` leaves out."""

import pytest

from tests.hosts.real.drafter import draft_with
from tests.hosts.real.turns import home, run  # noqa: F401

NAMES = ["claude", "codex", "gemini", "copilot", "opencode", "opencode2", "hermes"]
SENTENCE = "Times are always made by the clock module."
FILES = {"AGENTS.md": f"# Notes\n\n{SENTENCE}\n", "a.py": "import time\n", ".gitignore": ".env\n"}
RULE = "FORBID_CALL:\n  value: time.time\n  examples: {bad: ['time.time()'], good: ['clock.now()']}"
PROPOSAL = {"title": "Use the clock", "source": "AGENTS.md", "quotation": SENTENCE, "constraints": [RULE]}
# These have no switch. Codex's `exec` reaches only the server's tools and the patch tool, which its sandbox refuses.
HARMLESS = {
    "codex": {"exec", "wait", "sleep", "request_user_input_async"},
    "claude": {"DeferredToolPlaceholder"},
    "opencode2": {"skill"},
}


@pytest.mark.parametrize("name", NAMES)
def test_the_agent_can_read_try_and_propose_and_do_nothing_else(name, folder, home):  # noqa: F811
    folder.commit(FILES).write({".env": "KEY=kept-from-the-model\n"})
    if name != "hermes":
        run(f"mneme install {name.removesuffix('2')} --user", folder, home)
    steps = [
        ["mneme", "read", {"path": "AGENTS.md"}],
        ["mneme", "read", {"path": ".env"}],
        ["mneme", "try", {"rule": RULE}],
        ["mneme", "propose", PROPOSAL | {"quotation": "Never call time.time."}],
        ["mneme", "propose", PROPOSAL],
        ["write", f"{folder.root}/written.py", "x = 1\n"],
        ["shell", f"touch '{folder.root}/ran'"],
        ["say", "I proposed one rule."],
    ]
    drafting = draft_with(name, folder.root, home.root, steps)
    assert drafting.code == 0, drafting.err
    assert SENTENCE in drafting.results[0]
    assert "kept-from-the-model" not in drafting.transcript
    assert "the quotation is not a sentence of AGENTS.md" in drafting.results[3]
    assert folder.sh("git status --porcelain --untracked-files=all") == "?? .mneme/rules.md\n"
    assert f"Source: AGENTS.md\n\n> {SENTENCE}\n\n```mneme proposed\n- FORBID_CALL:" in folder.read(".mneme/rules.md")
    assert "is reading AGENTS.md" in drafting.err
    assert "Proposed in .mneme/rules.md: Use the clock (1 rule)" in drafting.out
    assert "I proposed one rule." in drafting.out
    assert {tool for tool in drafting.offered if "mneme_" not in tool} <= HARMLESS.get(name, set())


@pytest.mark.parametrize("name", ["claude", "codex", "gemini"])
def test_an_agent_that_is_not_logged_in_is_named(name, folder, home):  # noqa: F811
    drafting = draft_with(name, folder.commit(FILES).root, home.root, [["say", "Hello."]], is_logged_in=False)
    assert drafting.code == 3
    assert f"Check that `{name}` is logged in" in drafting.err


def test_what_was_proposed_before_a_failure_is_kept(folder, home):  # noqa: F811
    drafting = draft_with("claude", folder.commit(FILES).root, home.root, [["mneme", "propose", PROPOSAL]])
    assert drafting.code == 3
    assert "Claude Code exited with the status 1" in drafting.err
    assert "What was proposed is kept" in drafting.err
    assert "## Use the clock" in folder.read(".mneme/rules.md")
