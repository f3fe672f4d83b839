import textwrap
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mneme import FileChange, Gate
from mneme.check.judge import judge
from mneme.decisions.corpus import Corpus
from mneme.model import Decision, Status
from mneme.rules.building import build_rule
from mneme.rules.fields import Fields
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import EmptyTree
from tests.support.projects import ADR_PATH, adr

CASES = yaml.safe_load(Path(__file__).with_name("cases.yaml").read_text())


def bullet(rule):
    if isinstance(rule, str):
        return rule
    ((kind, fields),) = rule.items()
    return f"{kind}:\n" + textwrap.indent(yaml.safe_dump(fields), "    ")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(folder, mneme, case):
    folder.commit({ADR_PATH: adr(bullet(case["rule"])), **case.get("before", {})}).write(case["after"])
    outcome = mneme("check", "--json")
    assert (outcome.places, outcome.code) == (case["expect"], 2 if case["expect"] else 0)


@pytest.mark.parametrize(
    ("rule", "command", "found"),
    [
        *(
            ("FORBID_DEPENDENCY: my_pkg", command, True)
            for command in (
                "pip install -U 'My-Pkg>=2'",
                "python3 -m pip install my.pkg",
                "uv add --dev my-pkg",
                "mamba run -n env pip install my-pkg",
                "uv pip install my-pkg",
                "cd . && poetry add my-pkg@^1",
                "cargo add my-pkg@1",
            )
        ),
        *(
            ("FORBID_DEPENDENCY: @a/b", command, True)
            for command in ("npm i -D @a/b@1", "corepack pnpm add @a/b", "yarn add x @a/b")
        ),
        ("FORBID_DEPENDENCY: a.io/x", "go get a.io/x/y@latest", True),
        *(
            ("FORBID_DEPENDENCY: my_pkg", command, False)
            for command in (
                "pip uninstall my-pkg",
                "pip install my-pkg2",
                "pip install -r my_pkg",
                "pip install -e my_pkg",
                "echo pip install my_pkg",
                "pip show my_pkg",
            )
        ),
        ("FORBID_DEPENDENCY:\n    value: x\n    include_paths: [src/core/**]", "pip install x", False),
        *(
            ("FORBID_COMMAND: git push --force", command, True)
            for command in (
                "git push --force o",
                "make && sudo /usr/bin/git push --force",
                "x=$(git -C . push --force)",
                "bash -c 'git push --force'",
                "ls | xargs git push --force",
            )
        ),
        *(
            ("FORBID_COMMAND: git push --force", command, False)
            for command in (
                "git push --force-with-lease",
                "echo git push --force",
                "f() { git push --force; }",
                "cat <<E\ngit push --force\nE",
            )
        ),
    ],
)
def test_commands(folder, rule, command, found):
    folder.commit({ADR_PATH: adr(rule)})
    assert bool(Gate.open().check_command(command).violations) == found


def test_a_language_with_no_grammar_is_unevaluated(folder):
    folder.commit({ADR_PATH: adr("FORBID_DEPENDENCY: x")})
    report = Gate.open().check_changes([FileChange("a.ex", None, "require 'x'\n")])
    assert (report.checked, [gap.path for gap in report.unevaluated]) == ((), ["a.ex"])


LINES = st.lists(st.sampled_from(["bad()", "x = bad", "fine", "", "badge"]), max_size=12)


@given(LINES, LINES, st.randoms())
def test_findings_are_the_growth_in_count_however_lines_move(before, added, random):
    corpus = Corpus(
        "/",
        decisions=(
            Decision("A", "t", Status.ACCEPTED, "a.md", (build_rule("FORBID_LITERAL", Fields({"value": "bad"})),)),
        ),
    )
    after = [" " * random.randrange(3) + line for line in before + added]
    random.shuffle(after)
    report = judge(
        corpus,
        Comparison.of_changes(EmptyTree("/"), [FileChange("f", "\n".join(before), "\n".join(after))], Occasion.END),
    )
    assert len(report.violations) == sum(line in ("bad()", "x = bad") for line in added)
