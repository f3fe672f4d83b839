import os
import subprocess

import pytest

from tests.support.projects import ADR_PATH, APP, BAD, DEBT, SCOPED_RULE, STANDARD, Folder, adr


def test_text_shows_the_line_the_decision_why_and_what_instead(project, mneme):
    project.write({"src/debt.py": DEBT + "x = legacy_client\n", "src/logo.png": b"\0"})
    assert mneme("check").out == (
        "error[ADR-0001]: HTTP goes through the gateway\n"
        "  --> src/debt.py:6:5\n"
        "   |\n"
        " 6 | x = legacy_client\n"
        "   |     ^^^^^^^^^^^^^ added by this change\n"
        "   |\n"
        "   = rule: do not write `legacy_client` in src/**\n"
        "   = why: The old client has no timeouts.\n"
        "   = instead: Use gateway.\n"
        "   = from: adrs/0001-http.md:13 (mneme show ADR-0001)\n"
        "\n"
        "not checked: src/logo.png: binary\n"
        "1 error and 0 warnings; 1 changed file checked; 2 older findings not counted\n"
        "Result: FAIL\n"
    )


def test_exit_codes(project, mneme):
    assert mneme("check").code == 0
    project.write({"src/n.py": BAD})
    assert (mneme("check").code, mneme("check", "--mode", "warn").code) == (2, 0)
    project.commit({"src/n.py": "", ADR_PATH: adr(SCOPED_RULE + "\n    severity: warn")}).write({"src/n.py": BAD})
    assert mneme("check").code == 1


def test_base_is_the_merge_base(project, mneme, monkeypatch):
    project.sh("git branch work; echo > src/debt.py; git commit -qam mend; git checkout -q work")
    project.commit({"src/a.py": BAD}).write({"src/b.py": BAD})
    monkeypatch.chdir("src")
    assert mneme("check", "--base", "main", "--json").places == ["src/a.py:1", "src/b.py:1"]


def test_staged_reads_the_index_for_files_and_policy(project, mneme):
    project.write({"src/a.py": BAD}).sh("git add -A; git mv src/debt.py src/moved.py")
    project.write({"src/a.py": "", "src/b.py": BAD, ADR_PATH: adr()})
    report = mneme("check", "--staged", "--json")
    assert (report.places, report.json["policy_changes"]) == (["src/a.py:1"], [])


@pytest.mark.parametrize("applied", [True, False])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_diff(project, mneme, applied, ending):
    project.write(
        {"src/app.py": APP.replace("gateway.get", "legacy_client.get"), "src/é x.py": BAD, "src/i.png": b"\0"}
    )
    project.write({"src/a b/c.py": BAD, "src/empty": ""})
    diff = project.sh("ln -s app.py src/link; git mv src/debt.py src/moved.py; git add -A; git diff --cached")
    project.sh("true" if applied else "git reset -q --hard")
    outcome = mneme("check", "--diff", "-", "--json", stdin=diff.replace("\n", ending))
    assert outcome.err == ""
    assert outcome.places == ["src/a b/c.py:1", "src/app.py:5", "src/é x.py:1"]


def test_all_and_paths_show_old_debt(project, mneme):
    assert mneme("check", "--all", "--json").places == ["src/debt.py:1", "src/debt.py:5"]
    assert [mneme("check", path).code for path in ("src", "src/app.py", "src/debt.py")] == [2, 0, 2]


def test_policy_from_stops_a_change_from_excusing_itself(project, mneme):
    project.sh("git checkout -qb work")
    project.commit({"src/n.py": BAD, ADR_PATH: adr(), ".mneme/config.toml": 'mode = "warn"', "src/.mneme/x": ""})
    lenient = mneme("check", "--base", "main", "--policy-from", "HEAD", "--json")
    assert (lenient.code, [change["kind"] for change in lenient.json["policy_changes"]]) == (
        0,
        ["removed", "configuration", "root"],
    )
    assert mneme("check", "--base", "main", "--policy-from", "main").code == 2


def test_odd_names_links_and_submodules(project, mneme, tmp_path):
    Folder(tmp_path / "sub").commit({"a.py": BAD})
    project.sh("git -c protocol.file.allow=always submodule add -q ../sub src/sub; ln -s debt.py src/link.py")
    names = ["src/*.py", "src/-a\nb", "src/:(x)", 'src/"q"', os.fsdecode(b"src/\xff")]
    project.write(dict.fromkeys(names, BAD)).sh("git add -A")
    for form in ([], ["--staged"]):
        outcome = mneme("check", *form, "--json")
        assert sorted(outcome.places) == sorted(f"{name}:1" for name in names)
        assert outcome.json["unevaluated"] == [{"path": "src/link.py", "reason": "a symbolic link"}]
    assert "src/-a\\nb" in mneme("check").out


def test_a_project_inside_a_repository(folder, mneme, monkeypatch):
    folder.commit({f"app/{name}": text for name, text in {**STANDARD, ".mneme/config.toml": ""}.items()})
    folder.commit({ADR_PATH: adr("FORBID_LITERAL: other")}).write({"app/src/n.py": BAD + "other", "src/n.py": BAD})
    assert mneme("check", "--json").places == ["app/src/n.py:1"]
    monkeypatch.chdir("app")
    assert mneme("check", "--json").places == ["src/n.py:1"]
    assert "file=app/src/n.py" in mneme("check", "--format", "github").out


def test_command(project, mneme, monkeypatch):
    monkeypatch.chdir("src")
    assert mneme("check", "--command", "sed -i s/gateway/legacy_client/ app.py", "--json").places == [
        "src/app.py:1",
        "src/app.py:5",
    ]


@pytest.mark.parametrize(
    ("setup", "args", "words"),
    [
        ("true", ["--base", "nope"], "no commit called 'nope'"),
        ("true", ["--base", "main...HEAD"], "is a range"),
        ("true", ["--base=--output=x"], "no commit called"),
        ("true", ["--policy-from", "nope"], "no commit called"),
        ("git checkout -q --orphan o; git commit -qm o", ["--base", "main"], "no merge base"),
        (
            "printf -- '--- a/src/app.py\\n+++ b/src/app.py\\n@@ -1 +1 @@\\n-a\\n+b\\n' > d",
            ["--diff", "d"],
            "does not apply",
        ),
        ("echo words > d", ["--diff", "d"], "not a unified diff"),
        ("true", ["--diff", "absent"], "absent: No such file"),
        ("true", ["absent"], "no such file"),
        ("true", ["--staged", "--all"], "not allowed with"),
        ("true", ["--mode", "loud"], "invalid choice"),
        ("git rm -rq adrs; git commit -qm x", [], "no decisions"),
        ("rm -rf .git; mkdir .mneme", [], "not a git repository"),
        ("rm -rf .git", [], "mneme init"),
    ],
)
def test_failing_to_evaluate_exits_3_with_the_cause(project, mneme, setup, args, words):
    project.sh(setup)
    outcome = mneme("check", *args)
    assert outcome.code == 3
    assert words in outcome.err


def test_a_shallow_clone(project, mneme, monkeypatch):
    project.sh(
        "git branch old; git commit -q --allow-empty -m x; git clone -q --depth 1 --no-single-branch file://$PWD ../clone"
    )
    monkeypatch.chdir("../clone")
    outcome = mneme("check", "--base", "origin/old")
    assert (outcome.code, "--unshallow" in outcome.err) == (3, True)


def test_a_long_audit_shows_progress_on_a_terminal_only(project, mneme):
    project.write({f"src/{n}.py": "x" for n in range(200)})
    reader, writer = os.openpty()
    subprocess.run(["mneme", "check", "--all"], stdout=subprocess.DEVNULL, stderr=writer)
    assert b"checking 50/202 files" in os.read(reader, 4096)
    assert mneme("check", "--all").err == ""


@pytest.mark.parametrize(
    ("files", "plain", "on_request"),
    [
        ({"lib/a.ex": "import A\n"}, 0, 3),
        ({"pubspec.yaml": "dependencies:\n"}, 0, 3),
        ({"requirements.txt": "requests\n".encode("utf-16")}, 3, 3),
        ({"src/a.py": "x = 1\n".encode("utf-16")}, 3, 3),
        ({"src/a.sql": "select 1\n".encode("utf-16")}, 3, 3),
        ({"src/notes.md": "words\n".encode("utf-16")}, 0, 3),
        ({"src/logo.png": b"\0"}, 0, 0),
        ({"vendor/a.py": b"\0"}, 0, 0),
    ],
)
def test_what_was_not_read_is_not_checked(project, mneme, files, plain, on_request):
    project.commit(
        {ADR_PATH: adr("FORBID_DEPENDENCY:\n    value: requests\n    exclude_paths: [vendor/**]", SCOPED_RULE)}
    )
    project.write(files)
    outcome = mneme("check", "--json")
    assert (outcome.json["checked"], [gap["path"] for gap in outcome.json["unevaluated"]]) == ([], list(files))
    assert (outcome.code, mneme("check", "--fail-on", "unevaluated").code) == (plain, on_request)


def test_fail_on_weakening(project, mneme):
    assert mneme("check", "--fail-on", "unevaluated, Weakening").code == 0
    project.write({".mneme/config.toml": 'mode = "warn"'})
    outcome = mneme("check", "--fail-on", "weakening", "--fail-on", "unevaluated")
    assert (mneme("check").code, outcome.code) == (0, 2)
    assert "policy weakened" in outcome.out
    assert outcome.out.endswith("Result: FAIL\n")
    misspelt = mneme("check", "--fail-on", "weakning")
    assert (misspelt.code, "Did you mean weakening?" in misspelt.err) == (3, True)


def test_the_change_that_adds_the_first_decision_is_judged_by_it(folder, mneme):
    folder.commit({"src/debt.py": DEBT}).write({ADR_PATH: adr(SCOPED_RULE), "src/n.py": BAD})
    assert mneme("check", "--policy-from", "HEAD", "--json").places == ["src/n.py:1"]


def test_lint_says_how_many_files_each_rule_can_read(folder, mneme):
    folder.commit({ADR_PATH: adr("FORBID_DEPENDENCY: Repo"), "lib/a.ex": "", "lib/b.ex": "", "LICENSE": ""})
    blind = mneme("lint")
    assert blind.code == 1
    assert "ADR-0001: FORBID_DEPENDENCY can read none of the files that it covers (.ex)" in blind.out
    assert blind.out.endswith(
        "Repo: reads 0 of 2 files\n1 decision in force: 0 enforced, 0 guidance only, 1 whose rules can read no file\n"
    )
    folder.write({"tool.py": ""})
    seeing = mneme("lint", "--json")
    (figures,) = seeing.json["coverage"]
    assert (seeing.code, seeing.json["enforced"], figures["covered"], figures["readable"]) == (0, 1, 3, 1)


def test_another_version_of_a_committed_dependency_may_be_installed(folder, mneme):
    folder.commit({ADR_PATH: adr("FORBID_DEPENDENCY: lodash"), "package.json": "{}"})
    folder.write({"package.json": '{"dependencies": {"lodash": "4.17.15"}}'})
    assert mneme("check", "--command", "npm install lodash@4.17.21").code == 2
    folder.commit()
    assert mneme("check", "--command", "npm install lodash@4.17.21").code == 0


def test_decisions_that_are_not_staged_are_said_to_be_so(folder, mneme):
    folder.commit().write({ADR_PATH: adr("FORBID_CALL: eval")})
    assert "Stage the project's decisions" in mneme("check", "--staged").err
