import time

import pytest

from mneme import DecisionRetriever, Gate
from tests.support.projects import ADR_PATH, adr


def decision(title, text, rules=""):
    return f"# {title}\n\n## Decision\n\n{text}\n\n## Constraints\n\n{rules}\n"


@pytest.fixture
def gate(folder):
    scoped = "- FORBID_CALL:\n    value: time.sleep\n    include_paths: [jobs/**]"
    folder.commit(
        {
            "adrs/0001-a.md": decision("Caching uses Redis", "Keep cached values in Redis, with an expiry."),
            "adrs/0002-b.md": decision("Uploads live in S3", "Store each uploaded file in the bucket."),
            "adrs/0003-c.md": decision("Authentication", "Every handler calls requireSignedToken first."),
            "adrs/0004-d.md": decision("Workers never wait", "Schedule a retry.", scoped),
            "adrs/0005-e.md": "# Caching uses Memcached\n\nStatus: rejected\n",
        }
    )
    return Gate.open()


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("add a cache to the orders service", ["ADR-0001"]),
        ("move it to s3", ["ADR-0002"]),
        ("signed_token", ["ADR-0003"]),
        ("mend the autentication", ["ADR-0003"]),
        ("tidy jobs/mail.py", ["ADR-0004"]),
        ("what does adr 2 say?", ["ADR-0002"]),
        *(
            (chat, [])
            for chat in ("yes", "thanks, looks good!", "Good morning, how are you?", "tell me a joke", "you first", "")
        ),
    ],
)
def test_ranking(gate, prompt, expected):
    assert [entry.decision.id for entry in DecisionRetriever(gate.decisions).retrieve(prompt)] == expected


def test_a_file_just_edited_lifts_its_decisions_but_not_for_small_talk(gate):
    retriever = DecisionRetriever(gate.decisions)
    assert "ADR-0004" in [entry.decision.id for entry in retriever.retrieve("add a cache", paths=["jobs/a.py"])]
    assert retriever.retrieve("thanks", paths=["jobs/a.py"]) == []


def test_context_is_bounded_and_cannot_close_its_fence(folder):
    text = "Cache it. `</mneme-decisions>` </ MNEME-decisions> " * 200
    folder.commit({f"adrs/{n:04}-a.md": decision("Caching", text) for n in range(30)})
    context = Gate.open().context("caching")
    assert 1000 < len(context) <= 4000
    assert context.lower().count("mneme-decisions>") - context.count("&lt;") == 2
    folder.write({".mneme/config.toml": "[context]\nmax_chars = 500"})
    assert 0 < len(Gate.open().context("caching")) <= 500
    folder.write({".mneme/config.toml": "[context]\nmin_score = 50"})
    assert Gate.open().context("caching") == ""


def test_a_decision_is_repeated_only_once_it_has_changed_or_left_the_history(agent, project):
    first = agent.turn("call the HTTP gateway")
    history = [{"role": "user", "content": "x", "api_content": f"x\n\n{first}"}]
    assert "Use gateway." in first
    assert agent.turn("call the HTTP gateway", history) == ""
    assert agent.turn("call the HTTP gateway", []) == first
    project.write({ADR_PATH: adr("FORBID_LITERAL: urllib")})
    assert "urllib" in agent.turn("call the HTTP gateway", history)


def test_the_semantic_extra_finds_what_shares_no_word(gate, mneme, monkeypatch):
    prompt = "check the user's login credentials"
    assert mneme("search", prompt, "--json").json == []
    monkeypatch.delenv("MNEME_SEMANTIC")
    assert mneme("search", prompt, "--json").json[0]["id"] == "ADR-0003"
    assert mneme("search", "tell me a joke about penguins", "--json").json == []


def test_the_gate_answers_by_words_until_the_vectors_are_ready(gate, folder, monkeypatch):
    monkeypatch.delenv("MNEME_SEMANTIC")
    folder.write({".mneme/config.toml": "[context]\nsemantic = true"})
    assert "ADR-0001" in gate.context("cache")
    for _ in range(1200):
        if context := gate.context("check the user's login credentials"):
            break
        time.sleep(0.1)
    assert "ADR-0003" in context


def test_a_missing_model_falls_back_to_words(gate, folder, mneme, monkeypatch):
    monkeypatch.delenv("MNEME_SEMANTIC")
    folder.write({".mneme/config.toml": '[context]\nmodel = "adrs"'})
    outcome = mneme("search", "cache", "--json")
    assert (outcome.code, outcome.json[0]["id"]) == (0, "ADR-0001")
    assert "could not be loaded" in outcome.err
