"""Rules stay rules: the fence, the short forms, and what only looks like a rule."""

import pytest

from mneme.decisions.adrs.adr import read_adr
from mneme.decisions.syntax.directives import read_rule
from mneme.decisions.writing.authoring import rule_text

HEAD = "# T\n\nStatus: accepted\n\n## Constraints\n\n"


def load(constraints):
    return read_adr("a.md", HEAD + constraints)


def test_a_fence_holds_rules_in_the_same_syntax():
    rules = "# Why not.\n- FORBID_CALL: __import__\n\n- FORBID_LITERAL:\n    value: |\n      - x\n    include_paths: [src/*.{js,ts}, a]\nFORBID_PATH: **/*.pem\n"
    loaded = load(f"```mneme\n{rules}```\n\n```yaml\n- FORBID_LITERAL: an example\n```\n")
    assert [(rule.value, rule.line) for rule in loaded.decisions[0].rules] == [
        ("__import__", 9),
        ("- x", 11),
        ("**/*.pem", 15),
    ]
    assert loaded.decisions[0].rules[1].include_paths == ("src/*.{js,ts}", "a")
    assert (loaded.problems, loaded.hints) == ((), ())


@pytest.mark.parametrize(
    ("inside", "line", "words"),
    [
        ("- be kind", 8, "does not name its kind"),
        ("- FORBID_CALL: a\n- NOTE: be kind", 9, "not a kind of rule"),
        ("- FORBID_CALL: a\n  and more", 8, "are not fields"),
        ("- FORBID_CALL:\n    value: a\n    sevrity: warn", 10, "Did you mean severity?"),
    ],
)
def test_all_that_is_in_a_fence_must_be_a_rule(inside, line, words):
    (problem,) = load(f"```mneme\n{inside}\n```").problems
    assert (problem.is_error, problem.line, words in str(problem)) == (True, line, True)


@pytest.mark.parametrize(
    "bullet",
    [
        "`FORBID_CALL: a_b`",
        "``FORBID_CALL: a_b``",
        "**FORBID_CALL: a_b**",
        "`FORBID_CALL`: `a_b`",
        "**FORBID_CALL:** a_b",
    ],
)
def test_a_rule_may_be_marked_up(bullet):
    loaded = load(f"- {bullet}\n")
    assert ([rule[:2] for rule in loaded.decisions[0].rules], loaded.problems, loaded.hints) == (
        [("FORBID_CALL", "a_b")],
        (),
        (),
    )


def test_brackets_are_a_list_to_a_kind_that_takes_one():
    assert read_rule("FORBID_DEPENDENCY: [@a/b, `c`]").value == "@a/b, c"
    assert read_rule("REQUIRE_LAYERS: [a, [b, c], d]").value == "a > b | c > d"


def test_brackets_are_text_to_a_kind_that_takes_no_list():
    assert read_rule("FORBID_PATTERN: [a, b]").value == "[a, b]"


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] FORBID_CALL: eval",
        "> - FORBID_CALL: eval",
        "- Rule: FORBID_CALL: eval",
        "- _FORBID_CALL_: eval",
        "- Forbid call: eval",
        "- `FORBID_CALL` eval",
        "- For safety, FORBID_CALL eval",
        "FORBID_CALL: eval",
        "| Rule | Value |\n|---|---|\n| FORBID_CALL | eval |",
        "- MUST_USE: httpx",
        "- ForbidCall: eval",
        "- forbid_imports: requests",
        "## Notes\n\n```mneme\n- FORBID_CALL: eval\n```",
        "## Notes\n\n- `FORBID_CALL: eval`",
    ],
)
def test_what_only_looks_like_a_rule_is_pointed_out(text):
    loaded = load(text)
    assert (loaded.decisions[0].rules, len(loaded.problems)) == ((), 1)


@pytest.mark.parametrize(
    "bullet",
    ["DATABASE_URL: must be set", "USE_TZ must stay on", "REQUIRED: two reviews", "COMMAND: make", "NOTE: be kind"],
)
def test_prose_in_capitals_is_guidance(bullet):
    loaded = load(f"- {bullet}")
    assert (loaded.decisions[0].guidance, loaded.problems) == ((bullet,), ())


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("FORBID_IMPORT", "FORBID_DEPENDENCY"),
        ("BAN_PACKAGE", "FORBID_DEPENDENCY"),
        ("FORBID_REGEX", "FORBID_PATTERN"),
        ("FORBID_FILE", "FORBID_PATH"),
        ("DENY_COMMAND", "FORBID_COMMAND"),
        ("REQUIRE_LAYER", "REQUIRE_LAYERS"),
        ("FORBID_CIRCULAR_IMPORTS", "FORBID_CYCLES"),
        ("FORBID_CHANGE", "FREEZE_PATH"),
        ("REQUIRE_HEADER", "REQUIRE_PATTERN"),
    ],
)
def test_a_suggestion_goes_by_meaning(name, meant):
    assert load(f"- {name}: x").problems[0].remedy == f"Did you mean {meant}?"


@pytest.mark.parametrize(
    ("rule", "is_fragile"),
    [
        ("FORBID_CALL: __import__", True),
        ("FORBID_PATH: **/*.pem", True),
        (r"FORBID_PATTERN: \bfoo", True),
        ("FORBID_LITERAL:\n    value: x\n    include_paths: [src/**]", True),
        ("FORBID_LITERAL:\n    value: x\n    examples:\n      bad: [x]", True),
        ("FORBID_CALL: `__import__`", False),
        ("`FORBID_PATH: **/*.pem`", False),
        ("FORBID_LITERAL:\n    value: legacy_client\n    instead: Use gateway.", False),
    ],
)
def test_a_bullet_that_a_formatter_would_rewrite_gets_a_hint(rule, is_fragile):
    assert ["formatter" in hint.message for hint in load(f"- {rule}\n").hints] == ([True] if is_fragile else [])


@pytest.mark.parametrize(
    "text",
    [
        "```yaml\n- FORBID_CALL: eval\n```",
        "    - FORBID_CALL: eval",
        "<details>\n- FORBID_CALL: eval\n</details>",
        "<!-- later\n\n- FORBID_CALL: eval",
        "```python\nx = 1\n\n- FORBID_CALL: eval",
    ],
)
def test_a_records_only_rule_gets_a_hint_if_markup_hides_it(text):
    assert ["is not enforced" in hint.message for hint in load(text).hints] == [True]
    assert load(f"- FORBID_CALL: exec\n\nFor example:\n\n{text}").hints == ()


@pytest.mark.parametrize("text", ["<!--\n- FORBID_CALL: eval\n-->", "```markdown\n- FORBID_CALL: eval\n```"])
def test_a_rule_that_is_plainly_an_example_gets_no_hint(text):
    assert load(text).hints == ()


def test_prose_after_a_value_in_backticks_gets_a_hint():
    assert "is all of" in load("- FORBID_LITERAL: `redis` since we use memcached").hints[0].message


def test_rules_with_no_status_get_a_hint():
    assert read_adr("a.md", "# T\n\nProse.").hints == ()
    assert "no status was found" in read_adr("a.md", "# T\n\n## Constraints\n\n- FORBID_CALL: a").hints[0].message


@pytest.mark.parametrize(
    "value", ["a", "no", "`a`", "# x", "[a]", "a: b", "it's", "two\nlines", "x <!-- y -->", "1.10"]
)
def test_a_written_rule_reads_back_the_same(value):
    assert read_rule(rule_text("FORBID_LITERAL", {"value": value, "instead": ""})).value == value


def test_a_path_with_square_brackets_needs_no_quotes_in_a_list():
    globs = ("app/[locale]/**", "[[lang]]/+page.svelte", "api/[...all].{js,ts}", "pages/[id]", "a")
    loaded = load(f"```mneme\n- FORBID_CALL:\n    value: fetch\n    include_paths: [{', '.join(globs)}]\n```\n")
    assert loaded.decisions[0].rules[0].include_paths == globs


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('FORBID_READ: "**/.env"', "**/.env"),
        ("FORBID_COMMAND: 'git push --force'", "git push --force"),
        (r"FORBID_REMOVAL: 'def test_\w+'", r"def test_\w+"),
        ("FORBID_COMMAND: 'my tool' 'an argument'", "'my tool' 'an argument'"),
        ('FORBID_LITERAL: "use client"', '"use client"'),
        ("FORBID_LITERAL: {in: branch, value: wip}", "wip"),
        ("FORBID_LITERAL: {key: 1, value: 2}", "{key: 1, value: 2}"),
    ],
)
def test_quotes_and_braces_are_text_only_where_text_is_sought(written, value):
    assert read_rule(written).value == value


def test_a_pattern_that_its_quotes_keep_from_matching_is_pointed_out():
    (problem,) = load("```mneme\n- FORBID_PATTERN: '^import a'\n- FORBID_PATTERN: 'a+'\n```\n").problems
    assert "the quotes are taken as part of the pattern" in problem.message
