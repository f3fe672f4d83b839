"""The short cuts for large changes and large policies give the verdicts that the long way does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mneme import limits
from mneme.check.files import hits
from mneme.check.scope import applies, index_of
from mneme.workspace.comparison import Occasion
from tests.check.judging import judged, policy_of
from tests.support.projects import places

POLICY = policy_of(
    {"FORBID_CALL": "eval"},
    {"FORBID_DEPENDENCY": {"value": "requests", "type_imports": "allow"}},
    {"FORBID_PATTERN": r"\t|environ\[.*?\]"},
)
UNFORMATTED = {f"f{n}.py": f"x=eval( environ['A{n}'] )\n" for n in range(limits.MANY_FILES)}
FORMATTED = {f"f{n}.py": f'x = eval(\n    environ["A{n}"],\n)\n' for n in range(limits.MANY_FILES)}


@pytest.mark.parametrize(
    ("before", "after", "line"),
    [
        ("# import requests\n", "#\nimport requests\n", 2),
        ("'import requests'\n", "import requests\n", 1),
        ("f(eval, x)\n", "f(eval(x))\n", 1),
        ("f(eval, x)\n", "f(eval (x))\n", 1),
        ("import re, quests\n", "import requests\n", 1),
        ("if TYPE_CHECKING:\n    pass\n    import requests\n", "if TYPE_CHECKING:\n    pass\nimport requests\n", 3),
        ("if x:\n    y\n", "if x:\n\ty\n", 2),
        ("eval(a)  # mneme: allow ADR-1 why\nb\n", "eval(a)\n# mneme: allow ADR-1 why\nb\n", 1),
    ],
)
def test_a_change_of_layout_that_changes_the_meaning_is_found_among_many_files(before, after, line):
    report = judged(POLICY, UNFORMATTED | {"a.py": before}, FORMATTED | {"a.py": after})
    assert places(report.to_dict()) == [f"a.py:{line}"]


def test_a_reformatted_file_with_no_reader_is_still_unevaluated():
    report = judged(POLICY, UNFORMATTED | {"a.ex": "f( 1 )\n"}, FORMATTED | {"a.ex": "f(1)\n"})
    assert ({gap.path for gap in report.unevaluated}, set(report.checked)) == ({"a.ex"}, set(FORMATTED))


def test_reformatted_files_are_not_read_again_at_the_next_look(monkeypatch):
    first = judged(POLICY, UNFORMATTED, FORMATTED, Occasion.LOOK)
    monkeypatch.setattr(hits, "read", None)
    assert judged(POLICY, UNFORMATTED, FORMATTED, Occasion.LOOK) == first
    assert (first.violations, len(first.checked)) == ((), limits.MANY_FILES)


@pytest.mark.parametrize(("variable", "more", "found"), [("a", 0, 0), ("b", 0, 0), ("b", 2, 2)])
def test_thousands_of_matches_on_one_line(variable, more, found):
    def bundle(name, count):
        return {"a.js": "".join(f"{name}{n}=m('é{n}');" for n in range(count))}

    report = judged(policy_of({"FORBID_LITERAL": "m"}), bundle("a", 2000), bundle(variable, 2000 + more))
    line = bundle(variable, 2000 + more)["a.js"]
    assert [line[finding.column - 1] for finding in report.violations] == ["m"] * found


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        ("FORBID_LITERAL", "a.Banned{}", "x = a.Banned77\n"),
        ("FORBID_LITERAL", "{}=>", "77=>x\n"),
        ("FORBID_PATTERN", r"(?i)banned\s*{}\b", "BANNED 77\n"),
        ("FORBID_PATTERN", r"^.{{{}}}$", "x" * 77),
        ("FORBID_CALL", "os.banned{}", "from os import banned77 as b\nb()\n"),
        ("FORBID_DEPENDENCY", "banned{}", "import banned77\n"),
        ("anti_pattern", "use Banned{}", "BANNED77\n"),
        ("constraint", "no banned{} client", "banned77-client\n"),
    ],
)
def test_among_many_rules_the_one_that_matches_is_found(kind, value, text):
    policy = policy_of(*({kind: value.format(n)} for n in range(10, 100)))
    report = judged(policy, {}, {"a.py": text})
    assert [finding.rule.value for finding in report.violations] == [value.format(77)]


def test_among_many_rules_a_file_with_no_reader_is_still_unevaluated():
    policy = policy_of(*({"FORBID_DEPENDENCY": f"banned{n}"} for n in range(100)))
    report = judged(policy, {}, {"a.ex": "import A\n"})
    assert (report.checked, [gap.lacks_reader for gap in report.unevaluated]) == ((), [True])


SEGMENTS = st.lists(st.sampled_from(["a", "b", "*", "**", "{a,b/a}", "*.py", "a.py"]), min_size=1, max_size=3)
PATHS = st.lists(st.sampled_from(["a", "b", "a.py"]), min_size=1, max_size=4)


@given(st.lists(SEGMENTS.map("/".join), min_size=1, max_size=3), PATHS.map("/".join))
def test_the_index_finds_just_the_rules_that_apply(scopes, path):
    policy = policy_of(
        {"FORBID_LITERAL": {"value": "x", "include_paths": scopes}}, *({"FREEZE_PATH": scope} for scope in scopes)
    )
    expected = [rule for _, rule in policy.rules if applies(rule, path)]
    assert [entry.rule for entry in index_of(policy).covering(path)] == expected
