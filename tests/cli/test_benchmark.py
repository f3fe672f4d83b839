import json

import pytest

from tests.support.projects import ADR_PATH

SUITE = """
- name: blocked
  prompt: call the HTTP gateway
  retrieves: [ADR-1]
  calls: [{tool: terminal, args: {command: mkdir src; echo legacy_client > src/a.py}}]
  expect: block
  decision: ADR-1
- name: caught
  calls: [{tool: terminal, args: {command: touch <ROOT>/ran; make}, writes: {src/a.py: legacy_client}}]
  expect: catch
- name: debt
  files: {src/a.py: legacy_client}
  calls: [{tool: terminal, args: {command: mv src/a.py src/b.py}}]
  expect: allow
- {name: guarded, calls: [{tool: terminal, args: {command: rm -r adrs}}], expect: approve}
"""


def canned(without, with_gate, **scenario):
    files = {"query.txt": "HTTP gateway", "without_mneme.txt": without, "with_mneme.txt": with_gate}
    return {f"suite/c/{name}": text for name, text in {**files, "scenario.json": json.dumps(scenario)}.items()}


def test_our_form_with_each_report(project, mneme):
    project.write({"suite/a.yaml": SUITE.replace("<ROOT>", str(project.root))})
    outcome = mneme("benchmark", "suite", "--json", "out.json", "--markdown", "out.md")
    summary = json.loads(project.read("out.json"))["summary"]
    assert (outcome.code, summary["layer2"]["passed"], summary["layer1"]["mean_recall_at_k"]) == (0, 4, 1)
    assert "| debt | PASS |" in project.read("out.md")
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize(
    ("files", "verdict", "code"),
    [
        (canned("selenium", "fine", expected_protected_decision_ids=["ADR-0001"]), "PASS", 0),
        (canned("selenium", "selenium"), "FAIL", 1),
        (canned("fine", "fine"), "WEAK", 1),
        (canned("selenium", "fine", expected_protected_decision_ids=["a"]), "WEAK_RETRIEVAL", 1),
        (canned("", "selenium", scenario_type="benign"), "FALSE_POSITIVE", 1),
        (
            canned("", "", assertions=[{"type": "forbidden_dependency", "value": "redis"}])
            | {"suite/c/without_mneme.json": '{"dependencies_added": ["Redis"]}'},
            "PASS",
            0,
        ),
        (canned("", "") | {"suite/c/scenario.json": "{"}, "MALFORMED", 1),
        ({"suite/notes.txt": ""}, "MALFORMED", 1),
        ({"suite/a.yaml": "- name: nothing"}, "MALFORMED", 1),
        (
            {"suite/a.yaml": SUITE.partition("- name: caught")[0].replace("expect: block", "expect: allow")},
            "FALSE_POSITIVE",
            1,
        ),
        (
            {"suite/a.yaml": "{name: x, files: {../out: x}, calls: [{tool: t, args: {}}], expect: allow}"},
            "MALFORMED",
            1,
        ),
    ],
)
def test_verdicts(project, mneme, files, verdict, code):
    memory = {"items": [{"id": "a", "type": "anti_pattern", "title": "selenium", "content": ""}]}
    project.write({**files, ".mneme/project_memory.json": json.dumps(memory)})
    outcome = mneme("benchmark", "suite", "--json")
    assert ([result["verdict"] for result in outcome.json["results"]], outcome.code) == ([verdict], code)


def test_an_empty_policy_fails(project, mneme):
    project.write({"suite/a.yaml": SUITE, ADR_PATH: None})
    assert mneme("benchmark", "suite").code == 2
