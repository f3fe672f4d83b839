"""Layers, independence and cycles, as `mneme check` and `mneme lint` report them."""

from pathlib import Path

import pytest
import yaml

from tests.index.rules import decision, layers

CASES = yaml.safe_load(Path(__file__).with_name("cases.yaml").read_text())
APP = dict.fromkeys(("app/__init__.py", "app/web.py", "app/db.py", "app/util.py", "app/api.py"), "")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_change(folder, mneme, case):
    folder.commit(decision(case["rule"]) | case.get("base", {}) | case.get("before", {}))
    folder.write(case["after"])
    outcome = mneme("check", "--base", "HEAD", "--json")
    assert outcome.json["errors"] == []
    assert sorted(outcome.places) == case["expect"]
    assert sorted({gap["path"] for gap in outcome.json["unevaluated"]}) == case.get("unevaluated", [])
    if "chain" in case:
        assert outcome.json["violations"][0]["chain"] == case["chain"]
    if "says" in case:
        assert case["says"] in " ".join(mneme("check", "--base", "HEAD").out.split())


def test_an_audit_reports_each_standing_finding_once(folder, mneme):
    files = {f"app/db/m{number:03}.py": "import app.util\n" for number in range(120)}
    others = {"app/__init__.py": "", "app/web.py": "import app.db.m000\n", "app/util.py": "import app.web\n"}
    rules = [layers(["app.web", "app.db"], indirect=True), {"FORBID_CYCLES": {"value": "app/**"}}]
    folder.commit(decision(rules) | files | others)
    on_the_circle = ["app/db/m000.py", "app/util.py", "app/web.py"]
    assert sorted(mneme("check", "--all", "--json").places) == sorted(f"{path}:1" for path in [*files, *on_the_circle])


@pytest.mark.parametrize("indirect", [False, True])
def test_a_large_audit_says_of_each_file_what_an_audit_of_that_file_says(folder, mneme, indirect):
    fine = {f"app/db/m{number:03}.py": "import os\n" for number in range(60)}
    odd = {
        "app/db/direct.py": "import app.web\n",
        "app/db/chained.py": "import app.util\n",
        "app/db/waived.py": "import app.web  # mneme: allow ADR-0001 until it is moved\n",
        "app/db/missing.py": "import os\nfrom ..gone import x\n",
        "app/db/broken.py": "import os\nx = (\nimport app.web\n",
        "app/db/wide.py": "import app.web\n".encode("utf-16"),
        "app/db/other_rule.py": "import pickle\n",
        "app/db/conflict.py": "import os\n<<<<<<< a\nimport re\n=======\nimport app.web\n>>>>>>> b\n",
    }
    others = {"app/__init__.py": "", "app/web.py": "import app.db.m000\n", "app/util.py": "import app.web\n"}
    pickle = {"FORBID_DEPENDENCY": {"value": "pickle", "include_paths": ["app/db/other*"]}}
    folder.commit(decision([layers(["app.web", "app.db"], indirect=indirect), pickle]) | fine | odd | others)

    whole = mneme("check", "--all", "--json").json
    alone = [mneme("check", path, "--json").json for path in sorted([*odd, "app/db/m000.py"])]
    for field in ("violations", "waived", "unevaluated"):
        assert sorted(map(str, whole[field])) == sorted(str(entry) for report in alone for entry in report[field])
    assert {*fine, "app/db/direct.py"} <= set(whole["checked"])
    assert not {"app/db/missing.py", "app/db/wide.py"} & set(whole["checked"])
    assert len(whole["violations"]) >= 3


def test_what_a_merge_brings_is_old(folder, mneme):
    rules = [layers(["app.web", "app.db"], indirect=True), {"FORBID_CYCLES": {"value": "app/**"}}]
    folder.commit(decision(rules) | APP)
    folder.sh("git switch -c theirs")
    folder.commit(
        {"app/db.py": "import app.util\n", "app/util.py": "import app.web\n", "app/web.py": "import app.db\n"}
    )
    folder.sh("git switch -")
    folder.commit({"notes.md": ""})
    folder.sh("git merge --no-commit theirs")
    assert mneme("check", "--staged", "--json").places == []
    folder.write({"app/api.py": "import app.web\n", "app/web.py": "import app.db\nimport app.api\n"})
    folder.sh("git add -A")
    assert mneme("check", "--staged", "--json").places == ["app/web.py:2"]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (layers(["app.wbe", "app.db"]), "app.wbe names nothing in this project. Did you mean app.web?"),
        (layers(["app.web", "app.db"], ignore_imports=["app.gone -> app.web"]), "the exception app.gone names nothing"),
        (layers("app.web"), "takes a list"),
        (layers(["app.web"]), "alone has nothing to be kept apart from"),
        (layers(["app.web", "app.db", "app.web"]), "app.web is listed twice"),
        (layers(["app.web", [["app.db"]]]), "layer 2 is not a name or a list of names"),
        (layers(["app.web | app.api", "app.db"]), "matches nothing"),
        (layers(["app.web", "app.db"], examples={"bad": ["app.web -> app.db"]}), "does not catch the bad example"),
        ({"REQUIRE_INDEPENDENCE": {"value": "src/features/*"}}, "src/features/* names nothing"),
        ({"FORBID_CYCLES": {"value": "app"}}, "alone has nothing"),
        ({"FORBID_CYCLES": {"value": "app/**/*.ts"}}, "names nothing"),
    ],
)
def test_lint_says_what_is_wrong(folder, mneme, rule, message):
    folder.commit(decision(rule) | APP)
    outcome = mneme("lint")
    assert outcome.code != 0
    assert message in outcome.out + outcome.err


OLD = layers(["a", ["b", "c"], "d"], indirect=True, **{"except": ["a.x"]})


def edited(value=("a", ["b", "c"], "d"), **fields):
    return layers(list(value), **{"indirect": True, "except": ["a.x"], **fields})


@pytest.mark.parametrize(
    ("old", "new", "is_weaker"),
    [
        (OLD, edited(["top", "a", "new", ["c", "b", "e"], "d"]), False),
        (OLD, edited(**{"except": ["a.x.y"]}), False),
        (OLD, edited(["a", ["b", "c", "d"]]), False),
        (OLD, edited(["a", "d"]), True),
        (OLD, edited(["a", "b", "c", "d"]), True),
        (OLD, edited(["d", ["b", "c"], "a"]), True),
        (OLD, edited(["d.inner", "a", ["b", "c"], "d"]), True),
        (OLD, edited(indirect=False), True),
        (OLD, edited(ignore_imports=["d -> a"]), True),
        (OLD, edited(lazy_imports="allow"), True),
        (OLD, edited(**{"except": ["a"]}), True),
        ({"REQUIRE_INDEPENDENCE": {"value": ["f/a", "f/b"]}}, {"REQUIRE_INDEPENDENCE": {"value": "f/*"}}, False),
        ({"REQUIRE_INDEPENDENCE": {"value": "f/*"}}, {"REQUIRE_INDEPENDENCE": {"value": ["f/a", "f/b"]}}, True),
        ({"FORBID_CYCLES": {"value": "s/a/**"}}, {"FORBID_CYCLES": {"value": "s/**"}}, False),
        ({"FORBID_CYCLES": {"value": "s/**"}}, {"FORBID_CYCLES": {"value": "s/*"}}, True),
    ],
)
def test_weakening(folder, mneme, old, new, is_weaker):
    folder.commit(decision(old))
    folder.write(decision(new))
    assert bool(mneme("check", "--base", "HEAD", "--json").json["policy_changes"]) == is_weaker
