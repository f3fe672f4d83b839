"""`check --base` keeps the target's rules in force beside the branch's own."""

import pytest

from tests.support.projects import ADR_PATH, BAD, SCOPED_RULE, adr

NARROWED = SCOPED_RULE.replace("src/**", "lib/**")


@pytest.fixture
def branch(project):
    project.commit({"adrs/0002-eval.md": adr("FORBID_CALL: eval", title="2. No eval")}).sh("git switch -qc work")
    return project


@pytest.mark.parametrize(
    "relaxing",
    [
        {ADR_PATH: None},
        {ADR_PATH: adr(SCOPED_RULE, status="Deprecated")},
        {ADR_PATH: adr(NARROWED)},
        {ADR_PATH: adr(SCOPED_RULE + "\n    severity: warn")},
        {ADR_PATH: None, "adrs/0002-eval.md": None},
        {".mneme/config.toml": 'mode = "warn"\n'},
        {"adrs/0003-new.md": adr(title="3. New", status="Accepted. Supersedes ADR-1")},
        {"src/.mneme/config.toml": ""},
    ],
)
def test_a_branch_may_relax_a_rule_but_not_break_it_too(relaxing, branch, mneme):
    branch.commit(relaxing)
    assert mneme("check", "--base", "main").code == 0
    branch.commit({"src/new.py": BAD})
    outcome = mneme("check", "--base", "main", "--json")
    assert outcome.code == 2
    assert outcome.places == ["src/new.py:1"]


def test_the_reason_is_given_and_the_old_behaviour_can_be_had(branch, mneme):
    branch.commit({ADR_PATH: None, "src/new.py": BAD})
    assert "ADR-0001 is judged as main has it" in mneme("check", "--base", "main").err
    assert mneme("check", "--base", "main", "--policy-from", "HEAD").code == 0
    assert mneme("check").code == 0


def test_the_branchs_new_rule_and_the_targets_later_one_both_hold(branch, mneme):
    branch.commit({"adrs/0003-a.md": adr("FORBID_CALL: exec", title="3. A"), "a.py": "exec('')\ninput()\n"})
    branch.sh("git switch -q main")
    branch.commit({"adrs/0004-b.md": adr("FORBID_CALL: input", title="4. B")}).sh("git switch -q work")
    assert mneme("check", "--base", "main", "--json").places == ["a.py:1", "a.py:2"]


def test_a_moved_decision_gives_one_finding(branch, mneme):
    branch.sh("mkdir docs; git mv adrs docs/adr")
    branch.commit({"src/new.py": BAD})
    assert mneme("check", "--base", "main", "--json").places == ["src/new.py:1"]


@pytest.mark.parametrize("removed", [["app/adrs/0001-a.md"], ["app/adrs/0001-a.md", "app/.mneme/config.toml"]])
def test_an_inner_projects_rules_are_kept_too(removed, project, mneme):
    project.commit({"app/.mneme/config.toml": "", "app/adrs/0001-a.md": adr("FORBID_CALL: eval")})
    project.sh("git switch -qc work")
    project.commit(dict.fromkeys(removed) | {"app/a.py": "eval('1')\n"})
    assert mneme("check", "--base", "main", "--json").places == ["app/a.py:1"]


@pytest.mark.parametrize("clean", ["base64", "gzip -n"])
def test_the_loss_of_a_filtered_decision_is_a_weakening(clean, project, mneme):
    project.sh(f"git config filter.x.clean '{clean}'; echo '0002-* filter=x' > .gitattributes")
    project.commit({"adrs/0002-eval.md": adr("FORBID_CALL: eval", title="2. No eval")})
    project.sh("git switch -qc work")
    project.commit({"adrs/0002-eval.md": None})
    outcome = mneme("check", "--base", "main", "--fail-on", "weakening")
    assert outcome.code == 2
    assert "adrs/0002-eval.md is changed or removed" in outcome.out
    project.sh("git config --unset filter.x.clean")  # As in CI, which has no key.
    assert mneme("check", "--base", "main", "--fail-on", "weakening").code == 2
