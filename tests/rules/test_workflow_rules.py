"""FORBID_REMOVAL, `when` and `contains`; and the errors and weakenings of every rule about the workflow."""

import pytest

from tests.support.projects import ADR_PATH, adr


def rule(kind, value, **fields):
    lines = [f"value: '{value}'", *(f"{name.rstrip('_')}: {text}" for name, text in fields.items())]
    return "\n    ".join([f"{kind}:", *lines])


def defining(*names):
    return "".join(f"def test_{name}():\n    assert {name}\n" for name in names)


KEEP = rule("FORBID_REMOVAL", r"def test_\w+", include_paths="[tests/**]", ignore_comments="true")
TESTS = {"tests/a.py": defining("one", "two"), "tests/b.py": defining("three"), ".gitignore": "tests/scratch.py\n"}


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({"tests/a.py": defining("one")}, {"tests/a.py": "removed `def test_two`"}),
        ({"tests/a.py": None}, {"tests/a.py": "removed `def test_one`, `def test_two`"}),
        ({"tests/a.py": defining("uno")}, {"tests/a.py": "removed 1 of `def test_one`, `def test_two`"}),
        ({"tests/b.py": "# def test_three():\n"}, {"tests/b.py": "removed `def test_three`"}),
        ({"tests/b.py": '"""\ndef test_three():\n"""\n'}, {"tests/b.py": "removed `def test_three`"}),
        ({"tests/b.py": None, "old/b.py": defining("three")}, {"tests/b.py": "removed `def test_three`"}),
        ({"tests/b.py": None, "tests/scratch.py": defining("three")}, {"tests/b.py": "removed `def test_three`"}),
        ({"tests/a.py": defining("one"), "tests/b.py": defining("two")}, {"tests/b.py": "removed `def test_three`"}),
        ({"tests/a.py": defining("one", "second"), "tests/b.py": ""}, {"tests/b.py": "removed `def test_three`"}),
        ({"tests/a.py": defining("two", "first")}, {}),
        ({"tests/a.py": None, "tests/c.py": defining("first", "second")}, {}),
        ({"tests/a.py": "\ufeff" + defining("one", "two").replace("\n", "\r\n")}, {}),
    ],
)
def test_a_match_may_move_or_be_renamed_but_not_vanish(folder, mneme, after, expected):
    folder.commit({ADR_PATH: adr(KEEP), **TESTS}).write(after)
    found = mneme("check", "--json").json["violations"]
    assert {finding["input_path"]: finding["trigger"] for finding in found} == expected


def test_a_new_rules_own_example_makes_up_for_nothing(folder, mneme):
    unscoped = rule("FORBID_REMOVAL", r"def test_\w+", examples="{bad: [def test_example]}")
    folder.commit(TESTS).write({ADR_PATH: adr(unscoped), "tests/b.py": ""})
    assert mneme("check", "--json").places == ["tests/b.py"]


def test_a_merge_does_not_answer_for_what_the_other_side_removed(folder, mneme):
    folder.commit({ADR_PATH: adr(KEEP), "tests/a.py": defining("one", "two", "three", "four")}).sh(
        "git switch -qc theirs"
    )
    folder.commit({"tests/a.py": defining("two", "three", "four")}).sh("git switch -q main")
    folder.commit({"tests/a.py": defining("one", "two", "three", "fourth")}).sh("git merge -q --no-commit theirs")
    assert mneme("check", "--staged", "--json").places == []
    folder.write({"tests/a.py": defining("three", "fourth")}).sh("git add -A")
    assert mneme("check", "--staged", "--json").places == ["tests/a.py"]


MIGRATE = rule("REQUIRE_CHANGE", "{dir}/migrations/*", include_paths='["*/models.py"]', when=r"'\w+Field'")
MODELS = "class A:\n    a = 1\n    n = CharField()\nclass B:\n    b = 2\n    c = 3\n"


@pytest.mark.parametrize(
    ("after", "is_owed"),
    [
        (MODELS + "    m = TextField()\n", True),
        (MODELS.replace("    n = CharField()\n", ""), True),
        (MODELS.replace("    n = CharField()\n", "") + "    n = CharField()\n", True),
        (MODELS + "    def f(self): ...\n", False),
        (MODELS.replace("    ", "\t").replace("\n", "\r\n"), False),
    ],
)
def test_when_a_matching_line_is_added_or_removed(folder, mneme, after, is_owed):
    folder.commit({ADR_PATH: adr(MIGRATE), "a/models.py": MODELS}).write({"a/models.py": after})
    assert mneme("check", "--json").places == (["a/models.py"] if is_owed else [])


def test_a_file_that_moves_changes_only_the_lines_that_differ(folder, mneme):
    folder.commit({ADR_PATH: adr(MIGRATE), "a/models.py": MODELS}).write({"a/models.py": None, "b/models.py": MODELS})
    assert mneme("check", "--json").places == []
    folder.write({"b/models.py": MODELS + "    m = TextField()\n"})
    assert mneme("check", "--json").places == ["b/models.py"]


LISTED = rule("REQUIRE_FILE", "index.json", include_paths="[docs/*]", contains="'{stem}'")


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({"docs/new.md": "New\n"}, ["docs/new.md"]),
        ({"docs/new.md": "New\n", "index.json": '["intro", "newsletter", "new-user", "what_is_new"]'}, ["docs/new.md"]),
        ({"docs/new.md": "New\n", "index.json": '["intro", "docs/new"]'}, []),
        ({"index.json": "[]"}, ["docs/intro.md"]),
        ({"index.json": "[]", "docs/intro.md": None}, []),
        ({"docs/intro.md": None, "docs/start.md": "Intro\n"}, ["docs/start.md"]),
        ({"docs/unlisted.md": "Edited\n", "index.json": '[ "intro" ]'}, []),
    ],
)
def test_a_companion_contains_its_files_name(folder, mneme, after, expected):
    pages = {"docs/intro.md": "Intro\n", "docs/unlisted.md": "Old\n", "index.json": '["intro"]'}
    folder.commit({ADR_PATH: adr(LISTED), **pages}).write(after)
    assert mneme("check", "--json").places == expected


@pytest.mark.parametrize(
    ("written", "line", "remedy"),
    [
        (rule("FORBID_PATTERN", "a", in_="commit_mesage"), 2, "Did you mean commit_message?"),
        (rule("FORBID_LITERAL", "a", in_="[]"), 2, "commit_subject"),
        (rule("REQUIRE_PATTERN", "a", in_="branch", include_paths="[src/**]"), 3, "Leave it out."),
        (rule("FORBID_READ", "/etc/passwd"), 1, "~/.ssh/**"),
        (rule("FORBID_READ", "a", except_="[b/]"), 2, "b/**"),
        (rule("FORBID_TOOL", "Bash(git push)"), 1, "under `matches`"),
        (rule("FORBID_TOOL", "WebFetch", matches="'(?!a)'"), 2, "Use RE2 syntax"),
        (rule("FORBID_REMOVAL", "test("), 1, "Use RE2 syntax"),
        (rule("REQUIRE_CHANGE", "a", when="'('"), 2, "Use RE2 syntax"),
        (rule("FORBID_COMMAND", "a", matches="''"), 2, "Fill it in"),
        (rule("FORBID_COMMAND", "a", on_branch="[]"), 2, "Fill it in"),
        (rule("REQUIRE_FILE", "a", contains="'{stme}'"), 2, "Did you mean {stem}?"),
    ],
)
def test_a_bad_value_gets_its_line_and_a_remedy(folder, mneme, written, line, remedy):
    folder.commit({ADR_PATH: adr(written)})
    (error,) = [error for error in mneme("check", "--json").json["errors"] if error["path"] == ADR_PATH]
    assert error["line"] == adr().count("\n") + 1 + line
    assert remedy in error["remedy"]


@pytest.mark.parametrize(
    ("stricter", "weaker"),
    [
        (rule("FORBID_LITERAL", "a", in_="[branch, pr_title]"), rule("FORBID_LITERAL", "a", in_="branch")),
        (rule("FORBID_COMMAND", "a", on_branch="[v*]"), rule("FORBID_COMMAND", "a", on_branch="[v1]")),
        (rule("FORBID_READ", "**/.env"), rule("FORBID_READ", ".env")),
        (rule("FORBID_READ", "keys/**"), rule("FORBID_READ", "keys/**", except_="[keys/a]")),
        (rule("FORBID_TOOL", "github/*"), rule("FORBID_TOOL", "github/merge_*")),
        (rule("FORBID_TOOL", "WebFetch"), rule("FORBID_TOOL", "web_fetch", matches="wiki")),
        (rule("REQUIRE_CHANGE", "a"), rule("REQUIRE_CHANGE", "a", when="Field")),
        (rule("REQUIRE_FILE", "a", contains="'{stem}'"), rule("REQUIRE_FILE", "a")),
    ],
)
def test_what_weakens_a_rule(folder, mneme, stricter, weaker):
    folder.commit({ADR_PATH: adr(stricter)}).write({ADR_PATH: adr(weaker)})
    assert mneme("check", "--json").json["policy_changes"]
    folder.commit().write({ADR_PATH: adr(stricter)})
    assert mneme("check", "--json").json["policy_changes"] == []


def test_turning_a_rule_from_files_to_messages_weakens_it(folder, mneme):
    folder.commit({ADR_PATH: adr("FORBID_LITERAL: a")}).write(
        {ADR_PATH: adr(rule("FORBID_LITERAL", "a", in_="branch"))}
    )
    assert mneme("check", "--json").json["policy_changes"]
