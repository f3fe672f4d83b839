import json

import pytest

from tests.support.projects import adr

MEMORY = ".mneme/project_memory.json"
RULE = {"type": "FORBID_LITERAL", "value": "now(", "include_paths": ["src/**"]}
PLAIN = {
    "meta": {"name": "", "description": ""},
    "items": [
        {"id": "r", "type": "rule", "title": "PDF labels", "content": "no zpl"},
        {"id": "a", "type": "anti_pattern", "title": "selenium", "content": "Use APIs."},
        {"id": "f", "type": "fact", "title": "One site", "content": "no other"},
    ],
    "decisions": [
        {
            "id": "ADR-001",
            "decision": "Inject the clock",
            "scope": ["time"],
            "anti_patterns": ["shared network drive"],
            "rules": [RULE],
        }
    ],
}
INDEXED = {
    "meta": {"name": "", "description": ""},
    "decision_index": {
        "decisions": [
            {"decision_id": "old", "lifecycle_status": "superseded", "active_version_id": "v1"},
            {"decision_id": "new", "lifecycle_status": "active", "active_version_id": "v3"},
        ],
        "versions": [
            {"version_id": f"v{n}", "statement": f"Version {n}", "constraints": [f"no word{n}"]} for n in (1, 2, 3)
        ],
        "rules": [
            {
                "decision_version_id": "v3",
                "rule_type": "FORBID_LITERAL",
                "rule_payload": {"value": "x"},
                "applicability": {},
            }
        ],
    },
}


@pytest.fixture
def check(folder, mneme):
    folder.write({MEMORY: json.dumps(PLAIN)})

    def run(text, *args, name="src/a.py"):
        folder.write({name: text})
        return mneme("check", "--memory", MEMORY, "--input", name, "--query", "q", "--top", 3, "--json", *args)

    return run


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("now()", 2),
        ("Selenium", 2),
        ("a Shared-Network drive", 2),
        ("ZPL", 1),
        ("shared drive, other network, zplx", 0),
    ],
)
def test_legacy_rules_keep_their_meaning(check, text, code):
    assert check(text).code == code


def test_json_has_the_peers_fields(check):
    report = check("now()").json
    assert (report["schema"], report["evaluation_complete"], report["freshness"]) == ("mneme.check/v1", True, [])
    assert report["applicability"][0].items() >= {"outcome": "APPLIED", "selector": "src/**", "rule_index": 0}.items()
    assert (
        report["violations"][0].items() >= {"kind": "typed_rule", "rule": "now(", "line": 1, "source": MEMORY}.items()
    )


def test_a_file_outside_needs_a_target_path(check):
    unknown = check("now()", name="../a.py")
    assert (unknown.code, unknown.json["applicability"][0]["outcome"]) == (3, "UNKNOWN")
    assert [check("now()", "--target-path", path, name="../a.py").code for path in ("src/a.py", "b.py")] == [2, 0]


def test_the_index_alone_counts(check, folder):
    folder.write({MEMORY: json.dumps(INDEXED)})
    assert check("word1\nword2\nword3\nx").places == ["src/a.py:3", "src/a.py:4"]


def test_the_adr_wins_for_one_id(check, folder):
    folder.write({"docs/adr/ADR-001-clock.md": adr("FORBID_LITERAL: today(")})
    assert check("now()\ntoday()").places == ["src/a.py:2"]


def test_list_decisions_and_test_query(check, mneme):
    listing = mneme("list_decisions", "--memory", MEMORY).out
    assert listing.startswith(
        "[ADR-001] Inject the clock\n    scope: time\n    avoid: shared network drive\n"
        "    rule: FORBID_LITERAL now(\n      applies to: src/**\n[r] PDF labels\n    scope: general\n    constraints: no zpl\n"
    )
    found = mneme("test_query", "--memory", MEMORY, "--query", "clock").out
    assert "Injected (top 3):\n[Mneme decisions applied]\n\nDECISION [ADR-001]: Inject the clock" in found


def test_add_decision_writes_an_adr(check, folder, mneme):
    args = ["add_decision", "--memory", MEMORY, "--id", "store_1", "--decision", "SQLite: only", "--scope", "db"]
    args += ["--constraint", "no postgres", "--anti-pattern", "global state"]
    assert [mneme(*args)[:2] for _ in range(2)] == [(0, "Added decision [store_1]\n")] * 2
    assert mneme(*args, "--rationale", "other").code == 2
    assert (check("Postgres").code, check("global  state").code, check("state").code) == (1, 2, 0)
    assert json.loads(folder.read(MEMORY)) == PLAIN


def test_adr_import_records_the_folder(check, folder, mneme):
    folder.write(
        {"design/ADR-002-x.md": adr("FORBID_LITERAL: y"), ".mneme/config.toml": "# mine\n[context]\nmax_chars = 900\n"}
    )
    assert (mneme("adr", "import", "design", "--memory", MEMORY).code, check("y").code) == (0, 0)
    for _ in range(2):
        assert mneme("adr", "import", "design", "--memory", MEMORY, "--apply", "--update-existing").code == 0
    config = folder.read(".mneme/config.toml")
    assert (check("y").code, "# mine" in config, config.count("design")) == (2, True, 1)
    folder.write({"design/ADR-003-x.md": adr("FORBID_NOTHING: y")})
    assert [mneme("adr", "import", *args).code for args in (["design"], ["design", "--apply"], ["absent"])] == [1, 2, 2]
