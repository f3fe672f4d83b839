"""Settings, each with the probes that its linter rejects and those that it passes.

`benchmarks/linters.py` puts the same probes to the real linters.
"""

import json

PACKAGE = {
    f"src/app/{name}.py": ""
    for name in ("__init__", "web/__init__", "web/views", "a", "b", "db/__init__", "db/tables", "util")
}


def contract(body, session=""):
    return f'[tool.importlinter]\nroot_package = "app"\n{session}\n[[tool.importlinter.contracts]]\nname = "Shape"\n{body}\n'


def restricted(*options, level="error"):
    return {"rules": {"no-restricted-imports": [level, *options]}}


def forbidden(source, target, **options):
    return json.dumps(
        {"forbidden": [{"name": "no", "severity": "error", "from": source, "to": target}], "options": options}
    )


BANNED = 'lint.select = ["TID"]\n[lint.flake8-tidy-imports.banned-api]\nrequests.msg = "No."\n'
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
RUFF = """[tool.ruff.lint]
select = ["TID"]
[tool.ruff.lint.flake8-tidy-imports]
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
            "severity": "error",
            "from": {"path": "^src/features/([^/]+)/.+"},
            "to": {"path": "^src/features/([^/]+)/.+", "pathNot": "^src/features/$1/.+"},
        },
        {"name": "no-circular", "severity": "error", "from": {}, "to": {"circular": True}},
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
    "ruff below an excluded folder, in TOML 1.1": (
        {
            "ruff.toml": 'exclude = ["samples"]\nlint.per-file-ignores = {\n  "a.py" = ["TID251"],\n}\n' + BANNED,
            "samples/one/ruff.toml": BANNED,
            "samples/one/two/ruff.toml": BANNED,
            "tools/ruff.toml": BANNED,
        },
        [(path, "import requests") for path in ("b.py", "tools/a.py")],
        [(path, "import requests") for path in ("a.py", "samples/one/b.py", "samples/one/two/b.py")],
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
                restricted("moment", level=2) | {"overrides": [{"files": "ui/**", **restricted()}]}
            ),
            "index.js": "",
            ".eslintignore": "# Built.\r\nout/\r\n",
            "own/.eslintrc.json": json.dumps(restricted(level="off")),
        },
        [("a.ts", "import 'moment'"), ("ui/a.ts", "import 'moment'")],
        [("out/a.ts", "import 'moment'"), ("own/a.ts", "import 'moment'")],
    ),
    "dependency-cruiser's choice of files": (
        {
            ".dependency-cruiser.json": forbidden(
                {"pathNot": "^src/ui/"}, {"path": "/core/"}, includeOnly="^src", exclude="old"
            ),
            **WEB,
        },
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
                'type = "forbidden"\nsource_modules = ["app.db"]\nforbidden_modules = ["app.web"]\nignored_imports = ["app.db -> app.web.views"]\nunmatched_ignore_imports_alerting = "none"',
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


def js(*lines, path="src/a.ts"):
    return [(path, line) for line in lines]


def go(*imports_and_code, path="b.go"):
    return [(path, f"package a\n\nimport {imported}\n\n{code}") for imported, code in imports_and_code]


def biome(options, **more):
    rule = {"level": "error", "options": options}
    return json.dumps({"linter": {"rules": {"recommended": False, "style": {"noRestrictedImports": rule}}}, **more})


FLAT = """
import shared, { legacy as old } from './lint/shared.mjs'
const ending = 'test.?([cm])[jt]s'
const tests = [`**/*.${ending}`]
const paths = [
  'moment', // Too heavy.
  { name: 'os', importNames: ['homedir'], message: `Use ` + "paths.ts." },
  { name: 'react', allowImportNames: ['useState'] },
  { name: 'zod', allowTypeImports: true },
]
export default [
  { ignores: ['out', 'gen/*', '!gen/kept.ts'] },
  ...shared,
  {
    files: ['**/*.ts'],
    rules: {
      'no-restricted-imports': ['error', { paths, patterns: [{ group: ['../*', '!../util'] }, { regex: '^@old/' }] }],
      'no-restricted-globals': ['error', 'event', { name: 'fetch' }],
      'no-restricted-properties': ['error', { object: 'process', property: 'exit' }, { property: 'substr' }],
    },
  },
  { files: ['src/ui/**'], ignores: ['src/ui/old/**'], rules: { 'no-restricted-imports': ['error', ...old] } },
  { files: tests, rules: { 'no-restricted-imports': 'off' } },
  { files: ['src/strict.test.ts'], rules: { 'no-restricted-imports': 'error' } },
]
"""
SHARED = """
export const legacy = ['jquery']
export default [{ files: ['**/*.js'], rules: { 'no-restricted-imports': [2, 'underscore'] } }]
"""
GOLANGCI = r"""version: "2"
linters:
  default: none
  enable: [depguard, forbidigo]
  settings:
    depguard:
      rules:
        main:
          files: [$all, "!$test"]
          deny:
            - {pkg: io/ioutil, desc: Use os.}
            - {pkg: math/rand$}
        core:
          list-mode: strict
          files: ["**/core/**"]
          allow: [strings, net/]
        web:
          list-mode: lax
          files: ["**/web/*.go"]
          allow: [net/http]
          deny: [{pkg: net}]
    forbidigo:
      forbid:
        - pattern: ^os\.Rename$
          msg: It is not atomic everywhere.
        - pattern: ^fmt\.Print.*$
        - pattern: ^panic$
  exclusions:
    paths: [^old/]
    rules:
      - {path: ^cmd/, linters: [forbidigo], text: fmt}
      - {source: TODO, linters: [forbidigo]}
"""
RENAME, PRINT = ('"os"', "var _ = os.Rename"), ('"fmt"', "func f() { fmt.Println() }")
CASES |= {
    "ruff's comments": (
        {"pyproject.toml": RUFF},
        js("import torch  # noqa: E402", "import torch; x = '# noqa'", path="a.py"),
        js(
            "import torch  # noqa",
            "import torch  # NOQA:E402, TID253",
            "from typing import (\n    TypedDict,  # noqa: TID251\n)",
            "# ruff: noqa: TID253\nimport torch",
            "# ruff: disable[TID253]\nimport torch\n# ruff: enable[TID253]",
            path="a.py",
        ),
    ),
    "tach's comments": (
        {"tach.toml": TACH},
        [UPWARD],
        js("import app.web  # tach-ignore", "# tach-ignore\nimport app.web", path=UPWARD[0]),
    ),
    "eslint's flat settings": (
        {"eslint.config.mjs": FLAT, "lint/shared.mjs": SHARED},
        [
            *js("import 'moment'", "export * from 'moment'", "import { homedir as h } from 'os'"),
            *js("import * as os from 'os'", "import React from 'react'", "import { z, type Z } from 'zod'"),
            *js("import '../db'", "import '@OLD/a'", "fetch('/')", "x = { event }", "process.exit(1)"),
            *js("const { exit } = process", "a.b['substr'](1)"),
            *js("/* eslint-disable no-console */\nimport 'moment'"),
            *js("/* eslint-disable */\n/* eslint-enable */\nimport 'moment'"),
            ("a.js", "import 'underscore'"),
            ("src/ui/a.ts", "import 'jquery'"),
            ("src/ui/old/a.ts", "import 'moment'"),
            ("src/strict.test.ts", "import 'moment'"),
            ("gen/kept.ts", "import 'moment'"),
        ],
        [
            *js("import 'moment/locale'", "require('moment')", "import { homedir } from 'node:os'"),
            *js("import os, { EOL } from 'os'", "import { useState } from 'react'", "import type { Z } from 'zod'"),
            *js("import { type Z } from 'zod'", "import '../util'", "import './db'", "window.fetch('/')"),
            *js("const f = (event) => event", "import fetch from 'undici'\nfetch('/')", "other.exit(1)"),
            *js("// eslint-disable-next-line no-restricted-imports -- It is needed.\nimport 'moment'"),
            *js("import 'moment' // eslint-disable-line", "/* eslint-disable */\nimport 'moment'"),
            *js("/* eslint no-restricted-imports: off */\nimport 'moment'"),
            ("src/ui/a.ts", "import 'moment'"),
            ("src/ui/old/a.ts", "import 'jquery'"),
            ("src/a.test.ts", "import 'moment'"),
            ("out/deep/a.ts", "import 'moment'"),
            ("gen/a.ts", "import 'moment'"),
        ],
    ),
    "eslint's settings from a program and a parent": (
        {
            ".eslintrc.cjs": "module.exports = { root: true, extends: ['./base.json'] }",
            "base.json": json.dumps(restricted("moment")),
            "web/.eslintrc.yml": "rules:\n  no-restricted-globals: [error, event]\n",
        },
        [("a.ts", "import 'moment'"), ("web/a.ts", "import 'moment'"), ("web/a.ts", "event.x")],
        [("a.ts", "event.x")],
    ),
    "a warning of eslint's": (
        {".eslintrc.json": json.dumps(restricted("moment", level="warn"))},
        [],
        js("import 'moment'"),
    ),
    "oxlint": (
        {".oxlintrc.json": json.dumps(restricted("moment") | {"ignorePatterns": ["out"]}), "index.js": "export {}"},
        js("import 'moment'"),
        [("out/a.ts", "import 'moment'"), *js("// oxlint-disable-next-line\nimport 'moment'")],
    ),
    "biome": (
        {
            "biome.json": biome(
                {
                    "paths": {"moment": "No.", "os": {"importNames": ["homedir"]}},
                    "patterns": [{"group": ["@old/*", "!@old/kept"]}],
                },
                files={"includes": ["**", "!out"]},
                overrides=[
                    {"includes": ["**/*.test.ts"], "linter": {"rules": {"style": {"noRestrictedImports": "off"}}}}
                ],
            )
        },
        js(
            "import 'moment'",
            "import('moment')",
            "require('moment')",
            "import { homedir } from 'os'",
            "import '@old/a'",
        ),
        [
            *js("import { EOL } from 'os'", "import '@old/kept'", "import '@old/a/b'"),
            *js("// biome-ignore lint/style/noRestrictedImports: needed\nimport 'moment'"),
            *js("// biome-ignore-all lint: old\n\nimport 'a'\nimport 'moment'"),
            ("out/a.ts", "import 'moment'"),
            ("src/a.test.ts", "import 'moment'"),
        ],
    ),
    "dependency-cruiser's settings as a program": (
        {".dependency-cruiser.cjs": f"/** The rules. */\nmodule.exports = {json.dumps(CRUISER)};", **WEB},
        [("src/core/d.ts", "import '../ui/a'")],
        [("src/core/d.spec.ts", "import '../ui/a'")],
    ),
    "golangci": (
        {".golangci.yml": GOLANGCI, "go.mod": "module x\n\ngo 1.22\n", "a.go": "package a\n"},
        [
            *go(('_ "io/ioutil"', ""), ('_ "math/rand"', ""), RENAME, PRINT, ('_ "os"', "func f() { panic(1) }")),
            *go(('"os"', "var _ = os.Rename //nolint:errcheck")),
            *go(('_ "os"', ""), path="core/b.go"),
            *go(('_ "net/url"', ""), path="web/b.go"),
            *go(RENAME, path="cmd/b.go"),
        ],
        [
            *go(('_ "math/rand/v2"', ""), ('"os"', "var _ = os.Rename // TODO"), ('"fmt"', "var _ = fmt.Sprint")),
            *go(('_ "io/ioutil" //nolint:depguard // It is needed.', "")),
            *go(('"fmt"', "//nolint:forbidigo\nfunc f() {\n\tfmt.Println()\n}")),
            *go(('_ "io/ioutil"', ""), ('"fmt"', "func Example() { fmt.Println() }"), path="b_test.go"),
            *go(('_ "net/url"', ""), path="core/b.go"),
            *go(('_ "net/http"', ""), path="web/b.go"),
            *go(PRINT, path="cmd/b.go"),
            *go(RENAME, path="old/b.go"),
            ("b.go", '// Code generated by a tool. DO NOT EDIT.\n\npackage a\n\nimport _ "io/ioutil"'),
        ],
    ),
}
