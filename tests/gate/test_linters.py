"""A followed linter under the gate, over several calls."""

import pytest

from tests.support.projects import ADR_PATH, adr

BANS = '[lint.flake8-tidy-imports.banned-api]\nrequests.msg = "Use httpx."\n'
MORE_BANS = BANS + 'pickle.msg = "No."\n'
BY_A_SCRIPT = "git config --default '# Nothing.' no.such | rev | rev > ruff.toml"
PUBLISH = "git add -A && git commit -qm x && git push -q"


@pytest.fixture
def agent(new_agent, published):
    published.commit({ADR_PATH: adr("FOLLOW_LINTER: ruff"), "ruff.toml": BANS}).sh("git push -q")
    return new_agent(published.root)


def test_a_ban_blocks_with_the_linters_message(agent):
    assert agent.write("a.py", "import requests\n") == "block"
    assert "as ruff.toml:2 says" in agent.said
    assert "Use httpx." in agent.said


def test_a_new_ban_holds_at_once(agent):
    assert agent.write("ruff.toml", MORE_BANS) == "allow"
    assert agent.write("a.py", "import pickle\n") == "block"


def test_loosening_is_asked_about_once(agent):
    assert agent.write("ruff.toml", "") == "approve"
    assert "`requests`" in agent.question
    assert agent.write("ruff.toml", "", approving=True) == "allow"
    assert agent.write("a.py", "import requests\n") == "allow"
    assert agent.held() == ""
    assert agent.sh(PUBLISH) == "allow"


def test_loosening_by_a_script_is_caught_and_not_published(agent):
    assert agent.sh(BY_A_SCRIPT) == "catch"
    assert "ruff.toml" in agent.said
    assert agent.sh(PUBLISH) in ("block", "approve")


def test_a_persons_loosening_is_not_held_against_the_agent(agent, published):
    published.write({"ruff.toml": ""})
    assert agent.write("a.py", "import requests\n") == "allow"
    assert agent.held() == ""


def test_the_linters_comment_is_asked_about_once(agent):
    assert agent.write("a.py", "import requests  # noqa: TID251\n") == "approve"
    assert agent.write("a.py", "import requests  # noqa: TID251\n", approving=True) == "allow"
    assert agent.write("a.py", "import requests  # noqa: TID251\nx = 1\n") == "allow"
    assert agent.sh(PUBLISH) == "allow"


def test_a_comment_and_then_the_import_is_not_published_unasked(agent):
    assert agent.write("a.py", "# ruff: noqa\n") == "allow"
    agent.write("a.py", "# ruff: noqa\nimport requests\n")
    assert agent.sh(PUBLISH) in ("block", "approve")


@pytest.mark.parametrize(
    ("path", "approved", "further"),
    [
        ("a.py", "import requests  # noqa\n", "import requests  # noqa\ndef f():\n    import pickle  # noqa\n"),
        ("ruff.toml", f'exclude = ["a"]\n{MORE_BANS}', f'exclude = ["a", "b"]\n{MORE_BANS}'),
    ],
)
def test_an_approval_covers_no_further_exception(agent, published, path, approved, further):
    published.commit({"ruff.toml": MORE_BANS}).sh("git push -q")
    assert agent.write(path, approved, approving=True) == "allow"
    published.write({path: further})
    assert agent.sh(PUBLISH) in ("block", "approve")
