import pytest

from tests.support.projects import ADR_PATH, adr, tree


def test_init_finds_adrs_in_an_unusual_folder_and_is_safe_to_repeat(folder, mneme):
    folder.commit({"design/decisions/0001-a.md": adr("FORBID_CALL: eval"), "design/decisions/0002-b.md": adr()})
    folder.write({"app.py": ""})
    assert "2 decisions in force: 1 enforced, 1 guidance only" in mneme("init").out
    before = tree(folder.root)
    assert (mneme("init").code, tree(folder.root)) == (0, before)


def test_from_an_empty_folder_to_a_finding(folder, mneme):
    mneme("init")
    assert mneme("new", "No eval, évér", "--rule", "FORBID_CALL: eval").out == "docs/adr/0001-no-eval-ever.md\n"
    assert mneme("new", "Index").out == "docs/adr/0002-decision.md\n"
    folder.write({"a.py": "eval('1')"})
    assert mneme("check", "--all", "--json").places == ["a.py:1"]
    assert "do not call `eval`" in mneme("show", "1").out
    assert mneme("lint").code == 0
    assert "```mneme\n- FORBID_CALL: eval\n```" in folder.read("docs/adr/0001-no-eval-ever.md")


def test_new_follows_the_folders_naming_and_refuses_a_bad_rule(folder, mneme):
    folder.commit({"adr/ADR-009-a.md": adr()})
    assert [mneme("new", "T", "--rule", rule).code for rule in ("FORBID_CAL: x", "requests")] == [3, 3]
    assert mneme("new", "Next").out == "adr/ADR-010-next.md\n"


def test_mistakes_get_a_suggestion(project, mneme):
    assert "Did you mean ADR-0001?" in mneme("show", "ADR-0011").err
    assert "Did you mean check?" in mneme("chekc").err


def with_examples(kind, value, bad, good, more=""):
    rule = f"{kind}:\n    value: {value}\n    examples: {{bad: [{bad!r}], good: [{good!r}]}}\n    {more}"
    return f"{adr()}```mneme\n- {rule}\n```\n"


@pytest.mark.parametrize(
    "text",
    [
        with_examples("FORBID_DEPENDENCY", "lodash", "require('lodash')", "require('ramda')"),
        with_examples("FORBID_DEPENDENCY", "requests", "pip install requests", "pip install httpx"),
        with_examples("FORBID_DEPENDENCY", "a.b", "from a import b", "from a import c", "include_paths: [src/**]"),
        with_examples("FORBID_LITERAL", "env", "env.A", "// env", "ignore_comments: true"),
        with_examples("FREEZE_PATH", "src/**", "src/a.py", "b.py"),
        with_examples("FORBID_COMMAND", "npm publish", "cd a; npm publish", "npm test"),
    ],
)
def test_lint_passes_right_examples(project, mneme, text):
    project.write({ADR_PATH: text})
    assert mneme("lint", "--json").json["problems"] == []


@pytest.mark.parametrize(
    ("files", "code", "words"),
    [
        ({ADR_PATH: with_examples("FORBID_CALL", "eval", "exec(x)", "f()")}, 2, "miss:"),
        ({ADR_PATH: with_examples("FORBID_LITERAL", "eval", "eval(x)", "m.eval()")}, 2, "false alarm:"),
        ({ADR_PATH: adr("FORBID_CAL: x")}, 2, "Did you mean FORBID_CALL?"),
        ({ADR_PATH: adr("FORBID_DEPENDENCY: requests, httpx")}, 1, "matches nothing"),
        ({ADR_PATH: adr("FORBID_CALL: __import__")}, 1, "a Markdown formatter would rewrite"),
        ({ADR_PATH: "# T\n\n## Constraints\n\n- FORBID_CALL: eval\n"}, 1, "no status was found"),
        ({ADR_PATH: adr("FORBID_PATH: src")}, 1, "src/**"),
        ({"adrs/0001-twin.md": adr()}, 1, "also used by"),
        ({"adrs/0002-b.md": adr(status="Accepted. Supersedes ADR-9")}, 1, "ADR-9"),
        ({"adrs/0002-b.md": adr(status="Accepted. Supersedes ADR-2")}, 1, "circle"),
        ({"adrs/0002-b.md": adr(status="Marinating")}, 1, "'Marinating' is not known"),
        ({"src/app.py": None, "src/debt.py": None}, 1, "src/** matches no file"),
        (
            {"src/a.py": "legacy_client # mneme: allow ADR-1 until=2020-01-01 why"},
            1,
            "src/a.py:1: the waiver of ADR-1 expired",
        ),
        ({"src/a.py": "fine # mneme: allow ADR-1 why"}, 1, "excuses nothing"),
    ],
)
def test_lint_finds(project, mneme, files, code, words):
    project.commit(files)
    outcome = mneme("lint")
    assert outcome.code == code
    assert words in outcome.out


@pytest.mark.parametrize(("names", "found"), [("0001-a 0002-b README", 2), ("01-intro 02-usage", 0)])
def test_init_finds_adrs_at_the_top_of_a_repository(folder, mneme, names, found):
    folder.write({f"{name}.md": f"# {name}\n" for name in names.split()})
    assert f"{found} decisions in force" in mneme("init").out


def test_new_warns_of_a_rule_that_names_nothing(project, mneme):
    outcome = mneme("new", "Layers", "--rule", "REQUIRE_LAYERS: [src/web, src/db]")
    assert (outcome.code, "warning" in outcome.err, "src/web" in outcome.err) == (0, True, True)


def test_a_misspelt_fence_is_a_warning(project, mneme):
    project.write({"adrs/0002-x.md": "# 2. X\n\n## Constraints\n\n```meme\n- FORBID_CALL: eval\n```\n"})
    assert "adrs/0002-x.md:5: a fence marked meme is not enforced. Did you mean mneme?" in mneme("lint").out


def test_a_commit_that_is_checked_outside_a_conversation_says_what_it_cannot_tell(project, mneme):
    mneme("new", "Tests", "--rule", "REQUIRE_COMMAND: pytest")
    assert "still owes" in mneme("check", "--command", "git commit -am x").out
