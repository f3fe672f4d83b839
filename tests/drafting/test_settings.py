"""Other tools' settings, drafted and accepted, give those tools' verdicts."""

import json

import pytest

from mneme.drafting.settings.path_patterns import as_globs
from mneme.errors import MnemeError
from mneme.workspace.tree import EmptyTree

PACKAGE = {
    f"src/app/{name}.py": ""
    for name in ("__init__", "web/__init__", "web/views", "a", "b", "db/__init__", "db/tables", "util")
}


@pytest.fixture
def verdicts(folder, mneme):
    """Adopts the drafts of some files, and gives those of the probes that are then findings."""

    def run(files, probes):
        folder.commit(files)
        drafted = mneme("draft", "--write", "--json")
        assert drafted.json, drafted.err
        assert mneme("accept", "--all").code == 0
        assert mneme("draft", "--json").json == []
        folder.commit()
        found = []
        for path, text in probes:
            folder.write({path: text + "\n"})
            if mneme("check", "--json").places:
                found.append((path, text))
            folder.sh("git checkout -q .; git clean -qfd")
        return found

    return run


def contract(body, session=""):
    return f'[tool.importlinter]\nroot_package = "app"\n{session}\n[[tool.importlinter.contracts]]\nname = "Shape"\n{body}\n'


def restricted(*options, level="error"):
    return {"rules": {"no-restricted-imports": [level, *options]}}


def forbidden(source, target, **options):
    return json.dumps({"forbidden": [{"name": "no", "from": source, "to": target}], "options": options})


BANNED = '[lint.flake8-tidy-imports.banned-api]\nrequests.msg = "No."\n'
INI = "[importlinter]\nroot_package = app\n\n[importlinter:contract:1]\nname = Shape\ntype = layers\nlayers =\n    app.web\n    # A comment.\n    app.db\n"
UPWARD = ("src/app/db/tables.py", "import app.web.views")
DOWNWARD = ("src/app/web/views.py", "import app.db.tables")
TACH = """source_roots = ["src"]
[[modules]]
path = "app.web"
depends_on = [{ path = "app.db" }]
[[modules]]
path = "app.db"
depends_on = []
[[modules]]
path = "app.util"
depends_on = []
utility = true
"""
RUFF = """[tool.ruff.lint.flake8-tidy-imports]
banned-module-level-imports = ["torch"]
[tool.ruff.lint.flake8-tidy-imports.banned-api]
"typing.TypedDict".msg = "Use typing_extensions."
[tool.ruff.lint.per-file-ignores]
"tests/*" = ["TID"]
"""
ESLINT = {
    "rules": {"no-restricted-imports": ["error", {"paths": ["lodash"], "patterns": ["@old/*", "!@old/kept"]}]},
    "overrides": [{"files": ["*.test.ts"], "rules": {"no-restricted-imports": "off"}}],
}
CRUISER = {
    "forbidden": [
        {
            "name": "no-ui",
            "severity": "error",
            "from": {"path": "^src/core/", "pathNot": "\\.spec\\.ts$"},
            "to": {"path": "^src/(ui|cli)/"},
        },
        {
            "name": "peers",
            "from": {"path": "^src/features/([^/]+)/.+"},
            "to": {"path": "^src/features/([^/]+)/.+", "pathNot": "^src/features/$1/.+"},
        },
        {"name": "no-circular", "from": {}, "to": {"circular": True}},
    ]
}
WEB = {
    "src/ui/a.ts": "import '../core/c'\n",
    "src/core/c.ts": "",
    "src/features/x/a.ts": "",
    "src/features/y/b.ts": "import './c'\n",
    "src/features/y/c.ts": "",
}
CASES = {
    "a source among the forbidden": (
        {"pyproject.toml": contract('type = "forbidden"\nsource_modules = ["app.db"]\nforbidden_modules = ["app.*"]')},
        [UPWARD],
        [("src/app/db/__init__.py", "import app.db.tables")],
    ),
    "the forbidden within a source": (
        {"pyproject.toml": contract('type = "forbidden"\nsource_modules = ["app"]\nforbidden_modules = ["app.db"]')},
        [DOWNWARD],
        [("src/app/db/__init__.py", "import app.db.tables")],
    ),
    "tach with a closed layer and an exclusion": (
        {
            "tach.toml": 'source_roots = ["src"]\nexclude = ["**/old"]\n'
            'layers = ["x", {name = "y", closed = true}, "z"]\n'
            'modules = [{path = "app.web", layer = "x"}, {path = "app.db", layer = "z", unchecked = true}]'
        },
        [DOWNWARD],
        [UPWARD, ("src/app/web/old/a.py", "import app.db")],
    ),
    "tach with a wildcard": (
        {"tach.toml": TACH.replace('{ path = "app.db" }', '"app.db.**"')},
        [UPWARD],
        [DOWNWARD],
    ),
    "ruff's choice of files": (
        {
            "ruff.toml": 'exclude = ["tests"]\nlint.per-file-ignores."!src/**" = ["TID251"]\n' + BANNED,
            "tests/a.py": "",
            "src/own/pyproject.toml": "[tool.ruff]\n",
            "src/heir/ruff.toml": 'extend = "../../ruff.toml"\n',
        },
        [(path, "import requests") for path in ("src/app/a.pyi", "src/heir/a.py")],
        [(path, "import requests") for path in ("a.py", "src/app/tests/a.py", "src/own/a.py")],
    ),
    "eslint below a package": (
        {".eslintrc.json": json.dumps(restricted({"patterns": ["lodash/*", "!lodash/fp", "@mui/*/*/*"]}))},
        [("a.ts", "import 'lodash/get'"), ("a.ts", "import '@mui/material/Button/x'")],
        [("a.ts", "import('lodash/get')")]
        + [("a.ts", f"import '{name}'") for name in ("lodash", "lodash/fp/get", "@mui/material/Button")],
    ),
    "eslint's choice of files": (
        {
            ".eslintrc.json": json.dumps(
                restricted("moment", level="warn") | {"overrides": [{"files": "ui/**", **restricted()}]}
            ),
            ".eslintignore": "# Built.\r\nout/\r\n",
            "own/.eslintrc.json": json.dumps(restricted(level="off")),
        },
        [("a.ts", "import 'moment'"), ("ui/a.ts", "import 'moment'")],
        [("out/a.ts", "import 'moment'"), ("own/a.ts", "import 'moment'")],
    ),
    "dependency-cruiser's choice of files": (
        {".dependency-cruiser.json": forbidden({}, {"path": "/core/"}, includeOnly="^src", exclude="old"), **WEB},
        [("src/a.ts", "import './core/c'")],
        [("a.ts", "import './src/core/c'"), ("src/old.ts", "import './core/c'")],
    ),
    "peers with a public file": (
        {
            ".dependency-cruiser.json": forbidden(
                {"path": "^src/features/([^/]+)/"},
                {"path": "^src/features/", "pathNot": ["^src/features/$1/", "c.ts$"]},
            ),
            **WEB,
        },
        [("src/features/x/a.ts", "import '../y/b'")],
        [("src/features/x/a.ts", "import '../y/c'"), ("src/features/all.ts", "import './y/b'")],
    ),
    "layers in containers": (
        {
            "pyproject.toml": contract(
                'type = "layers"\ncontainers = "app"\nlayers = ["web", "(gone)", "a | b", "db"]'
            ),
            "src/app/util.py": "import app.web\n",
        },
        [UPWARD, ("src/app/a.py", "import app.b"), ("src/app/db/tables.py", "import app.util")],
        [DOWNWARD],
    ),
    "siblings that may meet": (
        {"pyproject.toml": contract('type = "layers"\nlayers = ["app.web", "app.a : app.b"]')},
        [("src/app/b.py", "import app.web")],
        [("src/app/a.py", "import app.b")],
    ),
    "setup.cfg": ({"setup.cfg": INI}, [UPWARD], [DOWNWARD]),
    "as Windows saves it": ({".importlinter": "\ufeff" + INI.replace("\n", "\r\n")}, [UPWARD], [DOWNWARD]),
    "forbidden": (
        {
            "pyproject.toml": contract(
                'type = "forbidden"\nsource_modules = ["app.db"]\nforbidden_modules = ["app.web"]\nignored_imports = ["app.db -> app.web.views"]',
                "exclude_type_checking_imports = true",
            )
        },
        [UPWARD],
        [
            ("src/app/db/__init__.py", "import app.web.views"),
            ("src/app/db/tables.py", "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import app.web"),
        ],
    ),
    "protected": (
        {
            "pyproject.toml": contract(
                'type = "protected"\nprotected_modules = ["app.db"]\nallowed_importers = ["app.web"]'
            )
        },
        [("src/app/a.py", "import app.db")],
        [DOWNWARD, ("src/app/db/__init__.py", "import app.db.tables")],
    ),
    "independence": (
        {"pyproject.toml": contract('type = "independence"\nmodules = ["app.a", "app.b"]')},
        [("src/app/a.py", "from . import b")],
        [UPWARD],
    ),
    "tach with a stub and a domain": (
        {
            "tach.toml": TACH + '[[modules]]\npath = "app"\n[[modules]]\npath = "app.native"\nutility = true\n',
            "src/app/native.pyi": "",
            "src/app/io/tach.domain.toml": "",
            "src/app/io/__init__.py": "",
        },
        [("src/app/db/tables.py", "import app.a")],
        [("src/app/db/tables.py", "from app import native, io")],
    ),
    "tach": ({"tach.toml": TACH}, [UPWARD], [DOWNWARD, ("src/app/db/tables.py", "import app.util")]),
    "ruff": (
        {"pyproject.toml": RUFF},
        [
            ("src/app/a.py", "from typing import TypedDict"),
            ("src/app/a.py", "import typing\nA = typing.TypedDict"),
            ("src/app/a.py", "import torch"),
        ],
        [
            ("src/app/a.py", "from typing import Any"),
            ("tests/deep/a.py", "from typing import TypedDict"),
            ("src/app/a.py", "def f():\n    import torch"),
        ],
    ),
    "eslint": (
        {".eslintrc.json": "// Ours.\n" + json.dumps(ESLINT)},
        [("a.ts", "import _ from 'lodash'"), ("a.ts", "import '@old/thing'")],
        [
            ("a.ts", "import get from 'lodash/get'"),
            ("a.ts", "import '@old/kept'"),
            ("src/a.test.ts", "import 'lodash'"),
        ],
    ),
    "eslint in a workspace": (
        {
            ".eslintrc.json": json.dumps({"rules": {"no-restricted-imports": [2, {"patterns": ["@us/db"]}]}}),
            "package.json": '{"workspaces": ["db"]}',
            "db/package.json": '{"name": "@us/db", "main": "a.ts"}',
            "db/a.ts": "",
        },
        [("a.ts", "import '@us/db'")],
        [("db/b.ts", "import './a'")],
    ),
    "dependency-cruiser": (
        {".dependency-cruiser.json": json.dumps(CRUISER), **WEB},
        [
            ("src/core/d.ts", "import '../ui/a'"),
            ("src/features/x/a.ts", "import '../y/b'"),
            ("src/features/y/c.ts", "import './b'"),
        ],
        [("src/core/d.spec.ts", "import '../ui/a'"), ("src/features/x/b.ts", "import './a'")],
    ),
}


@pytest.mark.parametrize(("files", "bad", "good"), CASES.values(), ids=CASES)
def test_the_verdicts_are_the_tools_own(verdicts, files, bad, good):
    assert verdicts(PACKAGE | files, bad + good) == bad


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("pyproject.toml", contract('type = "ours"'), "pyproject.toml:5: in \"Shape\", the type 'ours'"),
        ("pyproject.toml", "[tool.importlinter", "not valid TOML"),
        (".importlinter", "importlinter", "not valid INI"),
        ("tach.toml", "modules = 1", "not as its tool documents"),
        ("eslint.config.js", "export default [{rules: {'no-restricted-imports': 2}}]", "mneme runs none"),
        (".eslintrc", '{"rules": {"no-restricted-imports": [2, {"name": "a", "importNames": ["b"]}]}}', "importNames"),
        (".eslintrc", json.dumps(restricted({"name": "fs", "message": "Use node:fs."})), "how an import is spelt"),
        ("ruff.toml", 'lint.ignore = ["TID"]\n' + BANNED, "told to ignore TID251"),
        (".eslintrc", json.dumps(restricted("a", level="Error")), "the level 'Error' is none of"),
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
def test_what_cannot_be_translated_is_named(folder, mneme, name, text, words):
    folder.commit({name: text})
    outcome = mneme("draft", "--json")
    assert (outcome.code, outcome.json) == (0, [])
    assert words in outcome.err


def test_generated_files_and_lock_files(folder, mneme):
    marked = "// Code generated by protoc. DO NOT EDIT.\npackage a\n"
    files = {
        "api/gen/a.go": marked,
        "api/gen/deep/b.go": marked,
        "api/own.go": "",
        "x/a.pb.go": marked,
        "y/b.pb.go": marked,
    }
    files |= {
        "gen.py": f'import os\nHEADER = """\n{marked}"""',
        "web/yarn.lock": "",
        "docs/a.html": "",
        ".gitattributes": "*.html linguist-generated\n",
    }
    folder.commit(files)
    drafts = mneme("draft", "--json").json
    values = [draft["rule"].split("value: ")[1].split("\n")[0].strip("'") for draft in drafts]
    assert values == ["web/yarn.lock", "**/*.html", "api/gen/**", "**/*.pb.go"]
    assert drafts[2]["source"] == {"path": "api/gen/a.go", "line": 1}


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
