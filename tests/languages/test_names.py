"""What a person is told about the names in a rule."""

import pytest

from mneme.errors import MnemeError
from mneme.rules import kind_named
from mneme.rules.building import build_rule
from mneme.rules.fields import Fields
from tests.support.projects import ADR_PATH, adr

KIND = kind_named("FORBID_DEPENDENCY")
FILES = {"apps/web/src/infra/db.ts": "", "src/app/__init__.py": "", "src/app/services/orders.py": ""}


def rule(value, **fields):
    return build_rule("FORBID_DEPENDENCY", Fields({"value": value, **fields}))


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ("app.servcies", "Did you mean app.services?"),
        ("src/app/service", "Did you mean src/app/services?"),
        ("src/infra", "Did you mean apps/web/src/infra?"),
        ("flask, django", "Give several as a list."),
        ("lodash@4", "no quotes, version or remark"),
        ("requests[socks]", "no quotes, version or remark"),
        ("../infra", "from the project's root"),
    ],
)
def test_lint_says_why_a_name_cannot_match(folder, mneme, value, said):
    folder.commit({ADR_PATH: adr(f"FORBID_DEPENDENCY: {value}"), **FILES})
    outcome = mneme("lint")
    assert said in outcome.out + outcome.err


@pytest.mark.parametrize("value", ["app.legacy", "app.services", "src/app/services/", "next/router", "a.io/x/..."])
def test_lint_accepts_a_name_for_what_is_absent(folder, mneme, value):
    folder.commit({ADR_PATH: adr(f"FORBID_DEPENDENCY: {value}"), **FILES})
    assert mneme("lint").code == 0


def test_an_ignored_import_needs_both_ends():
    with pytest.raises(MnemeError, match="importer -> imported"):
        rule("a", ignore_imports=["b"])


@pytest.mark.parametrize(
    ("stricter", "looser"),
    [
        (rule(["a", "b"]), rule("a")),
        (rule("a"), rule("a.b")),
        (rule("src/*/db"), rule("src/cart/db/pool")),
        (rule("a", **{"except": ["a.b.c"]}), rule("a", **{"except": ["a.b"]})),
        (rule("a"), rule("a", ignore_imports=["b -> a"])),
        (rule("a"), rule("a", lazy_imports="allow")),
        (rule("a", indirect="true"), rule("a")),
    ],
)
def test_a_looser_rule_is_a_weakening_and_a_stricter_one_is_not(stricter, looser):
    assert KIND.is_as_strict(stricter, looser)
    assert not KIND.is_as_strict(looser, stricter)


def test_the_rule_is_told_in_words():
    assert KIND.describe(rule(["a", "b"], type_imports="allow", **{"except": "a.c"})) == (
        "do not import, declare or install `a` or `b`, except `a.c` and type-only imports"
    )
    assert KIND.describe(rule("*", include_paths=["core/**"], **{"except": ["attrs"]})) == (
        "do not import, declare or install anything from outside the standard library and these files, except `attrs`"
    )
