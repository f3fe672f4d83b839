"""FOLLOW_LINTER gives the linter's own verdicts, from its settings as they are."""

import json

import pytest

from mneme.errors import MnemeError
from mneme.linters.javascript.path_patterns import as_globs
from mneme.workspace.tree import EmptyTree
from tests.linters.cases import (
    BANNED,
    CASES,
    FLAT,
    GOLANGCI,
    INI,
    PACKAGE,
    RUFF,
    SHARED,
    contract,
    forbidden,
    restricted,
)
from tests.support.projects import ADR_PATH, adr

DOUBLING = (
    "const a0 = [1]\n" + "".join(f"const a{n + 1} = [...a{n}, ...a{n}]\n" for n in range(60)) + "export default a60"
)
SETTINGS = {
    "pyproject.toml": RUFF,
    "setup.cfg": INI,
    "eslint.config.mjs": FLAT,
    "lint/shared.mjs": SHARED,
    ".golangci.yml": GOLANGCI,
}


@pytest.fixture
def following(folder):
    rules = [f"FOLLOW_LINTER: {name}" for name in ("Ruff", "import-linter", "eslint", "golangci-lint")]
    return folder.commit({ADR_PATH: adr(*rules), **PACKAGE, **SETTINGS})


@pytest.mark.parametrize(("files", "bad", "good"), CASES.values(), ids=CASES)
def test_the_verdicts_are_the_linters_own(folder, mneme, files, bad, good):
    folder.commit(PACKAGE | files)
    drafted = mneme("draft", "--write", "--json")
    assert [draft["kind"] for draft in drafted.json] == ["FOLLOW_LINTER"], drafted.err
    assert mneme("accept", "--all").code == 0
    assert mneme("draft", "--json").json == []
    folder.commit()
    found = []
    for path, text in bad + good:
        folder.write({path: text + "\n"})
        if mneme("check", "--json").places:
            found.append((path, text))
        folder.sh("git checkout -q .; git clean -qfd")
    assert found == bad


def test_a_finding_names_the_ban_and_where_it_is_set(following, mneme):
    following.write({"a.py": "from typing import TypedDict\n"})
    shown = " ".join(mneme("check").out.split())
    assert "`typing.TypedDict`, as pyproject.toml:6 says" in shown
    assert "Use typing_extensions." in shown


def test_layers_that_are_reordered_hold_in_the_new_direction_only(following, mneme):
    following.commit(
        {"setup.cfg": INI.replace("app.web", "app.X").replace("app.db", "app.web").replace("app.X", "app.db")}
    )
    assert mneme("check", "--command", "echo 'import app.web' > src/app/db/tables.py").code == 0
    assert mneme("check", "--command", "echo 'import app.db' > src/app/web/views.py").code == 2


@pytest.mark.parametrize(
    ("path", "old", "new", "is_loosened"),
    [
        ("pyproject.toml", '["torch"]', "[]", True),
        ("pyproject.toml", 'select = ["TID"]', 'select = ["E"]', True),
        ("pyproject.toml", '"tests/*" = ["TID"]', '"tests/*" = ["TID"]\n"src/new/*" = ["TID251"]', True),
        ("pyproject.toml", "[tool.ruff.lint]", "[tool.ruff.lint", True),
        ("src/ruff.toml", "", "line-length = 100", True),
        ("setup.cfg", "    app.db\n", "    app.a\n", True),
        ("eslint.config.mjs", "['homedir']", "['tmpdir']", True),
        ("eslint.config.mjs", "['error', 'event'", "['warn', 'event'", True),
        ("eslint.config.mjs", "'out',", "'out', 'lib',", True),
        ("lint/shared.mjs", "'underscore'", "'other'", True),
        (".golangci.yml", "[^old/]", "[^old/, ^core/]", True),
        (".golangci.yml", "text: fmt", "text: o", True),
        ("pyproject.toml", '["torch"]', '["torch", "jax"]', False),
        ("pyproject.toml", "Use typing_extensions.", "No.", False),
        ("pyproject.toml", '"tests/*" = ["TID"]', '"src/*" = ["E501"]', False),
        ("src/ruff.toml", "", 'extend = "../pyproject.toml"', False),
        ("setup.cfg", "    app.db\n", "    app.db\n    app.util\n", False),
        ("eslint.config.mjs", "['homedir']", "['homedir', 'tmpdir']", False),
        ("eslint.config.mjs", "'out',", "", False),
        (".golangci.yml", "Use os.", "No.", False),
        (
            ".golangci.yml",
            "    rules:\n      - {path",
            "    rules:\n      - {path: x, linters: [errcheck]}\n      - {path",
            False,
        ),
    ],
)
def test_loosening_the_settings_is_a_weakening(following, mneme, path, old, new, is_loosened):
    following.write({path: SETTINGS.get(path, "").replace(old, new)})
    assert bool(mneme("check", "--json").json["policy_changes"]) == is_loosened


def test_settings_that_follow_a_move_are_not_loosened(following, mneme):
    following.commit({"src/app/db/tables.py": "def find(name):\n    return name\n"})
    following.sh("git mv src/app/db src/app/store")
    following.write({"setup.cfg": INI.replace("app.db", "app.store")})
    assert mneme("check", "--json").json["policy_changes"] == []


def test_a_linter_with_no_bans_is_not_called_enforced(folder, mneme):
    folder.commit({ADR_PATH: adr("FOLLOW_LINTER: ruff"), "a.py": ""})
    assert "0 enforced" in mneme("lint").out


def test_the_linters_comment_is_a_waiver(following, mneme):
    following.write({"a.py": "import torch  # noqa: TID253\n"})
    report = mneme("check", "--json").json
    assert report["violations"] == []
    assert [entry["line"] for entry in report["waived"]] == [1]
    assert [change["kind"] for change in report["policy_changes"]] == ["waiver"]


def test_a_comment_that_was_there_already_needs_nobody(following, mneme):
    following.commit({"a.py": "# ruff: noqa\n"}).write({"a.py": "# ruff: noqa\nimport torch\n"})
    report = mneme("check", "--json").json
    assert report["violations"] + report["policy_changes"] == []


def test_lint_names_what_is_not_followed(folder, mneme):
    settings = "export default [\n{rules: {'no-restricted-imports': [2, ...bans()]}}]"
    folder.commit({ADR_PATH: adr("FOLLOW_LINTER: eslint"), "eslint.config.js": settings})
    outcome = mneme("lint")
    assert outcome.code == 1
    assert "not followed: eslint.config.js:2: in no-restricted-imports" in outcome.out
    assert "no ban was found in the settings of ESLint" in outcome.out


def test_an_unknown_linter_is_an_error(folder, mneme):
    folder.commit({ADR_PATH: adr("FOLLOW_LINTER: eslnt")})
    assert "Did you mean eslint?" in mneme("lint").out


def test_a_trial_shows_the_linters_debt(following, mneme):
    following.commit({"a.py": "import torch\n"})
    (tried,) = mneme("try", "FOLLOW_LINTER: ruff", "--json").json["rules"]
    assert (tried["debt_count"], tried["stopped_count"]) == (1, 1)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("pyproject.toml", contract('type = "ours"'), "pyproject.toml:5: in \"Shape\", the type 'ours'"),
        ("pyproject.toml", "[tool.importlinter", "not valid TOML"),
        (".importlinter", "importlinter", "not valid INI"),
        ("tach.toml", "modules = 1", "not as its tool documents"),
        ("eslint.config.js", "export default [{rules: {'no-restricted-imports': [2, bans()]}}]", "mneme runs none"),
        ("eslint.config.js", "export default make({rules: {'no-restricted-imports': [2, 'a']}})", "only running"),
        (
            "eslint.config.js",
            "export default [{files: ours(), rules: {'no-restricted-imports': [2, 'a']}}]",
            "which files",
        ),
        (
            "eslint.config.js",
            "export default [{rules: {'no-restricted-syntax': [2, 'a']}}]",
            "no-restricted-syntax is left out",
        ),
        ("eslint.config.js", "export default [{", "syntax error"),
        ("eslint.config.js", DOUBLING, "more than 100,000 values"),
        (".eslintrc", '{"extends": "./.eslintrc"}', "extends itself"),
        (".eslintrc", json.dumps(restricted({"patterns": [{"regex": "^(?!a)"}]})), "not one that RE2 reads"),
        ("ruff.toml", 'extend = "../theirs.toml"', "no file of this project"),
        (".golangci.yml", "linters-settings: {depguard: {rules: {}}}", "depguard is not enabled"),
        (".golangci.yml", "depguard: [", "not valid YAML"),
        ("ruff.toml", 'lint.ignore = ["TID"]\n' + BANNED, "not told to check TID251"),
        (".eslintrc", json.dumps(restricted("a", level="Error")), "not written as error"),
        (".dependency-cruiser.json", '{"forbidden": [{"severity": "Error"}]}', "the severity 'Error' is none of"),
        ("tach.toml", "[[modules]]", "a module has no path"),
        ("tach.toml", 'root_module = "forbid"', "root_module has no exact counterpart"),
        (".dependency-cruiser.json", forbidden({}, {"path": "node_modules"}), "every package"),
        (
            ".dependency-cruiser.json",
            '{"forbidden": [{"name": "lonely", "from": {"orphan": true}}]}',
            "in lonely, no rule has the condition orphan",
        ),
    ],
)
def test_what_cannot_be_followed_is_named(folder, mneme, name, text, words):
    folder.commit({name: text})
    outcome = mneme("draft", "--json")
    assert (outcome.code, outcome.json) == (0, [])
    assert words in outcome.err


@pytest.mark.parametrize(
    ("pattern", "globs"),
    [
        ("^src/(a|b)/", ["src/a/**", "src/b/**"]),
        (r"\.spec\.[jt]sx?$", ["**/*.spec.jsx", "**/*.spec.js", "**/*.spec.tsx", "**/*.spec.ts"]),
        ("^src/[^/]+/index[.]ts$", ["src/*/index.ts"]),
        (r"^src/.*\.ts$", ["src/**/*.ts"]),
        ("^src", ["src/**"]),
        ("^lib", ["lib*/**"]),
    ],
)
def test_a_plain_pattern_has_globs(pattern, globs):
    assert as_globs(pattern, EmptyTree("/").with_pending({"src/a": ""})) == globs


@pytest.mark.parametrize("pattern", ["^src/(?!a)", r"^v\d+/", "^a{2}"])
def test_any_other_pattern_is_refused(pattern):
    with pytest.raises(MnemeError):
        as_globs(pattern, EmptyTree("/"))


def test_a_branch_that_only_breaks_a_ban_is_not_said_to_relax_it(following, mneme):
    following.write({"a.py": "from typing import TypedDict\n"})
    outcome = mneme("check", "--base", "HEAD")
    assert outcome.code == 2
    assert "relaxes" not in outcome.out + outcome.err


OLDER_FORM = json.dumps(restricted("moment") | {"overrides": [{"files": ["*.test.js"], **restricted(level="off")}]})


@pytest.mark.parametrize(
    ("linter", "settings"),
    [
        ("eslint", {"eslint.config.mjs": f"export default [...compat.config({OLDER_FORM})]"}),
        ("oxlint", {"oxlint.config.ts": f"export default defineConfig({OLDER_FORM})"}),
        (
            "oxlint",
            {"oxlint.config.ts": f"const base = {OLDER_FORM}\nexport default defineConfig({{extends: [base]}})"},
        ),
    ],
)
def test_a_program_may_give_its_settings_in_the_older_form(folder, mneme, linter, settings):
    folder.commit({ADR_PATH: adr(f"FOLLOW_LINTER: {linter}"), **settings})
    folder.write(dict.fromkeys(["src/a.js", "src/a.test.js"], "import 'moment'\n"))
    assert mneme("check", "--json").places == ["src/a.js:1"]
