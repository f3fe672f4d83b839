"""The rules about companions, names and generated files, and the pages that describe the work rules."""

import re

import pytest

from mneme import Gate
from mneme.predict.prediction import predict
from mneme.predict.python.script import predict_python
from tests.support.projects import ADR_PATH, REPOSITORY, adr


def rule(kind, value, scope=None):
    return f"{kind}:\n    value: '{value}'" + (f"\n    include_paths: ['{scope}']" if scope else "")


LOG = rule("REQUIRE_CHANGE", "CHANGELOG.md", "src/**")
TRANSLATION = rule("REQUIRE_CHANGE", "de/{name}", "en/*")
PAGE = rule("REQUIRE_FILE", "docs/{stem}.md", "src/**")
TEST = rule("REQUIRE_FILE", "{dir}/{stem}.{test,spec}.ts", "**/*.ts")
ANY_TEST = rule("REQUIRE_FILE", "tests/**/test_{stem}.py", "src/**")
NAME = rule("REQUIRE_NAME", r"/[a-z-]+\.ts$", "**/*.ts")

# A rule, the committed files, a script, and the places of the findings. `w` writes a line to each file.
CASES = {
    "no changelog": (LOG, "CHANGELOG.md src/a", "w src/a src/b", "src/a src/b"),
    "a changelog": (LOG, "CHANGELOG.md", "w src/a CHANGELOG.md", ""),
    "a deletion needs one": (LOG, "CHANGELOG.md src/a", "rm src/a", "src/a"),
    "deleting it is no entry": (LOG, "CHANGELOG.md", "w src/a; rm CHANGELOG.md", "src/a"),
    "line endings are no entry": (LOG, "CHANGELOG.md", r"w src/a; sed -i 's/$/\r/' CHANGELOG.md", "src/a"),
    "an earlier commit": (LOG, "CHANGELOG.md", "git switch -qc b; w CHANGELOG.md; git commit -qam a; w src/a", ""),
    "a renamed note is no new one": (rule("REQUIRE_CHANGE", "n/*", "src/**"), "n/a", "w src/a; mv n/a n/b", "src/a"),
    "its own translation": (TRANSLATION, "en/a en/b de/a de/b", "w en/a en/b de/a", "en/b"),
    "both are deleted": (TRANSLATION, "en/a de/a", "rm en/a de/a", ""),
    "both are renamed": (TRANSLATION, "en/a de/a", "mv en/a en/b; mv de/a de/b", ""),
    "a decision is the companion": (rule("REQUIRE_CHANGE", "adrs/*", "go.mod"), "", f"w go.mod {ADR_PATH}", ""),
    "only new files need a page": (PAGE, "src/old.ts", "w src/old.ts src/a.ts src/b.ts docs/b.md", "src/a.ts"),
    "the page is lost": (PAGE, "src/a.ts src/b.ts docs/a.md", "rm docs/a.md", "src/a.ts"),
    "the page goes with it": (PAGE, "src/a.ts docs/a.md", "rm docs/a.md src/a.ts", ""),
    "old debt is renamed and edited": (PAGE, "src/a.ts", "mv src/a.ts src/b.ts; w src/b.ts", ""),
    "a rename leaves the page behind": (PAGE, "src/a.ts docs/a.md", "mv src/a.ts src/b.ts", "src/b.ts"),
    "a move into scope": (PAGE, "lib/a.ts", "mv lib src", "src/a.ts"),
    "a deletion pays for nothing": (PAGE, "src/a.ts", "rm src/a.ts; w src/b.ts", "src/b.ts"),
    "an ignored page": (PAGE, "", "echo docs > .gitignore; w src/a.ts docs/a.md", "src/a.ts"),
    "a name with brackets": (PAGE, "", "w 'src/[id].ts' 'docs/[id].md'", ""),
    "a test needs no test": (TEST, "", "w a.ts a.test.ts s/b.ts s/b.spec.ts s/c.ts", "s/c.ts"),
    "one of two tests goes": (TEST, "a.ts a.test.ts a.spec.ts", "rm a.spec.ts", ""),
    "a glob": (ANY_TEST, "", "w src/a.py src/b.py tests/x/test_a.py", "src/b.py"),
    "the test moves": (ANY_TEST, "src/a.py tests/x/test_a.py", "mv tests/x tests/y", ""),
    "the folder above": (
        rule("REQUIRE_FILE", "{dir}/../README", "*/src/*"),
        "a/README",
        "w a/src/x b/src/x",
        "b/src/x",
    ),
    "only new names count": (NAME, "Old.ts", "w Old.ts new.ts s/New.ts", "s/New.ts"),
    "an old name moves": (NAME, "a/Old.ts", "mv a b; w b/Old.ts", ""),
    "another wrong name": (NAME, "Old.ts", "mv Old.ts New.ts", "New.ts"),
}


@pytest.mark.parametrize("name", CASES)
def test_case(folder, mneme, name):
    written, committed, script, places = CASES[name]
    files = {path: f"one {path}\ntwo {path}\nthree {path}\n" for path in committed.split()}
    folder.commit({ADR_PATH: adr(written), **files})
    folder.sh('w() { for f; do mkdir -p "$(dirname "$f")"; printf "\\nnew $f\\n" >> "$f"; done; }; ' + script)
    assert mneme("check", "--json").places == places.split()


def test_what_is_owed_is_said(folder, mneme):
    folder.commit({ADR_PATH: adr(LOG, PAGE), "CHANGELOG.md": "a\n"}).write({"src/add.ts": "x\n"})
    shown = mneme("check").out
    assert "Update CHANGELOG.md" in shown and "Add docs/add.md." in shown


def test_only_a_wrong_name_blocks_one_write(folder):
    folder.commit({ADR_PATH: adr(LOG, PAGE, NAME), "src/Old.ts": "x\n"})
    gate = Gate.open()
    assert not gate.check_command("echo y > src/new.ts; mkdir lib; mv src/Old.ts lib").violations
    assert [finding.path for finding in gate.check_command("echo y > src/New.ts").violations] == ["src/New.ts"]


def test_an_audit_finds_old_debt_but_no_missing_change(folder, mneme):
    folder.commit({ADR_PATH: adr(LOG, PAGE), "CHANGELOG.md": "", "src/a.ts": "", "src/b.ts": "", "docs/b.md": ""})
    assert mneme("check", "--all", "--json").places == ["src/a.ts"]


def test_a_misspelt_placeholder_is_an_error(folder, mneme):
    folder.commit({ADR_PATH: adr(rule("REQUIRE_FILE", "docs/{stme}.md"))})
    outcome = mneme("lint")
    assert outcome.code and "Did you mean {stem}?" in outcome.out + outcome.err


@pytest.fixture
def generated(folder):
    return folder.commit({ADR_PATH: adr("FORBID_HAND_EDIT: gen/**"), "gen/a": "one\ntwo\n", "out/a": "three\n"})


@pytest.mark.parametrize(
    "command",
    [
        "echo x >> gen/a",
        "echo x | tee gen/new",
        ": > gen/a",
        "cat > gen/a <<EOF\n# $(date)\nx\nEOF",
        "sed -i 1d gen/a",
        'sed -i "s/one/$(date)/" gen/a',
        "sed 1d gen/a > t && mv t gen/a",
        "echo x > t; cp t gen/a",
        "make && sed -i s/one/1/ gen/a",
        "perl -0pi -e 's/one/1/' gen/a",
        "python3 -c \"import re; s = open('gen/a').read(); open('gen/a', 'w').write(re.sub('o', '0', s))\"",
        "patch gen/a <<EOF\n@@ -1 +1 @@\n-one\n+1\nEOF",
        "apply_patch <<EOF\n*** Begin Patch\n*** Delete File: gen/a\n*** End Patch\nEOF",
    ],
)
def test_an_edit_by_hand_is_blocked(generated, command):
    assert Gate.open().check_command(command).verdict == "FAIL"


@pytest.mark.parametrize(
    "command",
    [
        "protoc > gen/a",
        "protoc >> gen/a",
        "protoc | sed s/a/b/ > gen/a",
        'echo "$(protoc)" > gen/a',
        "echo x | protoc > gen/a",
        "rm -r gen && mkdir gen && make",
        "cp out/a gen/",
        "cat out/a gen/a > gen/b",
        "mv gen/a gen/b",
        "touch gen/__init__.py",
        "sed -i s/absent/x/ gen/a",
        "perl -ne print gen/a",
        "git checkout gen",
    ],
)
def test_what_a_program_writes_is_not(generated, command):
    assert not Gate.open().check_command(command).violations


def test_several_places_may_be_listed(folder):
    folder.commit({ADR_PATH: adr("FORBID_HAND_EDIT:\n    value: [gen/**, '*.{lock,sum}']"), "gen/a": ""})
    found = Gate.open().check_command("echo x | tee gen/a go.sum go.mod").violations
    assert sorted(finding.path for finding in found) == ["gen/a", "go.sum"]


def test_an_ignored_file_is_covered_too(generated):
    generated.write({".gitignore": "gen\n"})
    assert Gate.open().check_command("echo x > gen/new").verdict == "FAIL"


def test_an_edit_may_be_undone_by_hand(generated):
    generated.write({"gen/a": "1\ntwo\n"})
    assert not Gate.open().check_command("sed -i s/1/one/ gen/a").violations


def test_all_that_a_file_tool_does_is_by_hand(generated):
    old, new = f"{generated.root}/gen/a", f"{generated.root}/gen/b"

    def move(overlay):
        overlay.put(new, overlay.entry(old))
        overlay.remove(old)

    assert predict(move).hand_written == {old, new}
    assert predict_python(f"open({new!r}, 'w').write('x')", None).hand_written == {new}


@pytest.mark.parametrize(
    ("old", "new", "is_weaker"),
    [
        ("FORBID_COMMAND: git push -f", "FORBID_COMMAND: git push --force", False),
        ("FORBID_COMMAND: git push -f", "FORBID_COMMAND: git push", False),
        ("FORBID_COMMAND: git push", "FORBID_COMMAND: git push -f", True),
        ("FORBID_COMMAND: git push", "FORBID_COMMAND:\n    value: git push\n    unless: [-n]", True),
        ("FORBID_COMMAND: npm install", "FORBID_COMMAND: npm install left-pad", True),
        ("FORBID_COMMAND: pytest", "FORBID_COMMAND: uv run pytest", True),
        ("REQUIRE_COMMAND: npm test", "REQUIRE_COMMAND: npm run test", False),
        ("REQUIRE_COMMAND: pytest", "REQUIRE_COMMAND: pytest tests/one.py", True),
        ("FORBID_HAND_EDIT: gen/*", "FORBID_HAND_EDIT: gen/**", False),
        ("FORBID_HAND_EDIT: gen/**", "FORBID_HAND_EDIT: gen/*", True),
        ("REQUIRE_CHANGE: docs/**", "REQUIRE_CHANGE: docs/api.md", False),
        ("REQUIRE_FILE: docs/{stem}.md", "REQUIRE_FILE: docs/*.md", True),
        ("REQUIRE_NAME: ^src/", "REQUIRE_NAME: src/", True),
    ],
)
def test_what_weakens_a_rule(folder, mneme, old, new, is_weaker):
    folder.commit({ADR_PATH: adr(old)}).write({ADR_PATH: adr(new)})
    assert bool(mneme("check", "--json").json["policy_changes"]) == is_weaker


def test_the_examples_of_every_recipe_hold(folder, mneme):
    recipes = re.findall(r"(?s)```mneme\n.*?```\n", (REPOSITORY / "docs/recipes.md").read_text())
    assert len(recipes) > 10 and all("bad:" in recipe and "good:" in recipe for recipe in recipes)
    decisions = {f"adrs/{n:04}-a.md": adr(title=f"{n}. Recipe") + recipe for n, recipe in enumerate(recipes, start=1)}
    files = [
        "CHANGELOG.md",
        "src/db.py",
        "a/models.py",
        "docs/en/a.md",
        "migrations/0001_start.sql",
        "tests/test_db.py",
        "CONTRIBUTING.md",
        "docs/ui.md",
        "docs/intro.mdx",
        "ui/app.tsx",
        ".claude/skills/migrate/SKILL.md",
    ]
    folder.commit(decisions | dict.fromkeys(files, ""))
    outcome = mneme("lint")
    assert outcome.code == 0 and "warning" not in outcome.out + outcome.err, outcome.out
    assert f"{len(recipes)} enforced" in outcome.out


def test_the_table_of_spellings_holds(folder):
    rows = re.findall(
        r"(?m)^\| [A-Z][^|]+ \| `([^`]+)` \| `([^`]+)` \|$", (REPOSITORY / "docs/commands.md").read_text()
    )
    assert len(rows) > 5
    folder.commit()
    for value, command in rows:
        folder.write({ADR_PATH: adr(f"FORBID_COMMAND: {value}")})
        assert Gate.open().check_command(command).violations, command
