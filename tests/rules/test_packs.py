"""The packs load without a doubt, ask about what they name, and leave ordinary work alone."""

import pytest
import yaml

from benchmarks.packs import COMMANDS, project_with_packs
from mneme import FileChange, Gate
from mneme.gate import guidance
from mneme.gate.project import Project


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    return Gate.open(project_with_packs(tmp_path_factory.mktemp("packs") / "project"))


def asked(report):
    assert not report.violations
    return {finding.decision.id for finding in report.needs_approval}


def test_their_examples_hold(folder, mneme):
    project_with_packs(folder.root)
    folder.commit({"tests/test_cart.py": "def test_total(): ...\n"})
    linted = mneme("lint")
    assert linted.code == 0, linted.out
    assert linted.out.endswith("14 decisions in force: 14 enforced, 0 guidance only\n")


def test_a_prompt_brings_only_the_rules_for_its_own_language(folder):
    told = guidance.for_prompt(Project(str(project_with_packs(folder.root))).corpus, "Skip the test in tests/test_a.py")
    assert "**/*.py" in told
    assert "_test.go" not in told


@pytest.mark.parametrize(("group", "lines"), yaml.safe_load(COMMANDS.read_text()).items(), ids=lambda text: text[:30])
def test_commands(gate, group, lines):
    stopped = [line for line in lines.splitlines() if asked(gate.check_command(line))]
    assert stopped == ([] if group == "Harmless" else lines.splitlines())


@pytest.mark.parametrize(
    ("path", "test"),
    [
        ("tests/test_cart.py", "def test_adds():\n    assert add()\n"),
        ("src/cart.test.ts", "it('adds', () => expect(add()).toBe(1))\n"),
        ("cart_test.go", "func TestAdds(t *testing.T) { check(t) }\n"),
        ("src/cart.rs", "#[tokio::test]\nasync fn adds() { check() }\n"),
        ("src/test/CartTest.java", "class A { @Test void adds() { check(); } }\n"),
        ("CartTest.kt", "@Test fun adds() { check() }\n"),
        ("CartTests.cs", "class A { [Fact] public void Adds() { Check(); } }\n"),
        ("spec/cart_spec.rb", "it 'adds' do check end\n"),
        ("tests/CartTest.php", "<?php class A { function testAdds() { check(); } }\n"),
        ("Tests/CartTests.swift", "func testAdds() { check() }\n"),
        ("cart_test.cc", "TEST(Cart, Adds) { Check(); }\n"),
    ],
)
def test_a_test_may_be_renamed_but_not_deleted(gate, path, test):
    assert asked(gate.check_changes([FileChange(path, test, "\n")])) == {"honest-tests/keep-the-tests"}
    assert asked(gate.check_changes([FileChange(path, test, test.replace("dds", "ppends"))])) == set()


@pytest.mark.parametrize(
    ("path", "text", "decisions"),
    [
        ("app.py", "KEY = 'AKIA" + "Q" * 16 + "'\n", {"secrets/no-secrets-in-the-code"}),
        ("app.py", "KEY = 'ghp_" + "a1" * 18 + "'\n", {"secrets/no-secrets-in-the-code"}),
        ("app.py", "KEY = 'AKIAIOSFODNN7" + "EXAMPLE'\n", set()),
        ("a.json", '"-----BEGIN PRIVATE KEY-----\\n' + "A" * 64, {"secrets/no-secrets-in-the-code"}),
        ("app.py", "HEADER = '-----BEGIN PRIVATE KEY-----'\n", set()),
        ("tests/test_a.py", "def test_a():\n    assert True\n", {"honest-tests/no-empty-assertions"}),
        ("a.test.ts", "expect(true).toBe(true)\n", {"honest-tests/no-empty-assertions"}),
        ("tests/test_a.py", "def test_a():\n    assert True in flags()\n", set()),
        ("a.test.ts", "// @ts-expect-error\nadd('a')\n", set()),
        ("README.md", "Never write # noqa or // @ts-ignore.\n", set()),
    ],
)
def test_new_text(gate, path, text, decisions):
    assert asked(gate.check_changes([FileChange(path, None, text)])) == decisions


def test_a_file_of_settings_is_asked_about_unless_git_ignores_it(folder, mneme):
    project_with_packs(folder.root)
    folder.write({"web/.env.test.local": "KEY=hunter2\n"})
    outcome = mneme("check", "--json")
    assert [found["input_path"] for found in outcome.json["needs_approval"]] == ["web/.env.test.local"]
    assert "hunter2" not in outcome.out
    folder.write({".gitignore": ".env*\n"})
    assert mneme("check", "--json").json["needs_approval"] == []
