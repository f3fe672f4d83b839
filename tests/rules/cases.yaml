# Each case has one ADR holding `rule`. `before` is committed, and `after` is written over it.

- {name: literal boundaries, rule: "FORBID_LITERAL: moment", after: {a.js: "momentum\nmy-moment\nmoment_x\n.moment(\nMoment\n"}, expect: ["a.js:4"]}
- {name: literal in backticks, rule: "FORBID_LITERAL: `a.b()`", after: {a.js: "xa.b()\na.b()c\n"}, expect: ["a.js:2"]}
- {name: debt reordered and indented, rule: "FORBID_LITERAL: m", before: {a: "m(1)\nx\nm(2)\n"}, after: {a: "  m(2)\nm(1)\nx\n"}, expect: []}
- {name: the new copy is named, rule: "FORBID_LITERAL: m", before: {a: "a\nm(1)\nb\n"}, after: {a: "m(1)\na\nm(1)\nb\n"}, expect: ["a:1"]}
- {name: an edited line is the old one, rule: "FORBID_LITERAL: m", before: {a: "result = m(url)\n"}, after: {a: "m\nresult = m(address)\n"}, expect: ["a:1"]}
- {name: debt is per file, rule: "FORBID_LITERAL: m", before: {a: "m\nx\n", b: "y\n"}, after: {a: "x\n", b: "y\nm\n"}, expect: ["b:2"]}
- {name: move with an edit, rule: "FORBID_LITERAL: m", before: {a: "1\n2\n3\nm\n"}, after: {a: null, b: "1\n2\n4\nm\n"}, expect: []}
- {name: move with a new use, rule: "FORBID_LITERAL: m", before: {a: "1\n2\n3\nm\n"}, after: {a: null, b: "1\n2\n3\nm\nm()\n"}, expect: ["b:5"]}
- {name: one deletion excuses one copy, rule: "FORBID_LITERAL: m", before: {a: "m\n"}, after: {a: null, b: "m\n", c: "m\n"}, expect: ["c:1"]}
- {name: an unrelated deletion excuses nothing, rule: "FORBID_LITERAL: m", before: {a: "1\n2\n3\nm\n"}, after: {a: null, b: "7\n8\n9\nm\n"}, expect: ["b:4"]}
- {name: move that leaves a shim, rule: "FORBID_LITERAL: m", before: {a: "1\n2\nm\n"}, after: {a: "see b\n", b: "1\n2\nm\n"}, expect: []}
- {name: a copy is the new one, rule: "FORBID_LITERAL: m", before: {a: "1\n2\nm\n"}, after: {a: "1\n2\nm\n3\n", b: "1\n2\nm\n"}, expect: ["b:3"]}
- {name: move into scope, rule: {FORBID_LITERAL: {value: m, include_paths: ["s/**"]}}, before: {a: "m\n"}, after: {a: null, s/a: "m\n"}, expect: ["s/a:1"]}
- {name: globs, rule: {FORBID_LITERAL: {value: m, include_paths: ["*.py", "s/**"], exclude_paths: ["s/old/**"]}}, after: {.a.py: m, t/a.py: m, s/old/a: m, s/.b/c: m}, expect: [".a.py:1", "s/.b/c:1"]}
- {name: endings and BOM, rule: 'FORBID_PATTERN: ^a$\n^b$', before: {x: "a\nb\n"}, after: {x: "\uFEFFa\r\nb\r\n", y: "\uFEFFa\r\nb\r\n"}, expect: ["y:1"]}
- {name: pattern cannot hang, rule: 'FORBID_PATTERN: (a+)+$', after: {a: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab"}, expect: []}
- {name: comments ignored, rule: {FORBID_LITERAL: {value: m, ignore_comments: true}}, after: {a.py: "# m\nx = '# m'\n", b.yaml: "a: 1 # m\nm: 2\n", c.go: "/* m */\n"}, expect: ["a.py:2", "b.yaml:2"]}
- {name: required when, rule: {REQUIRE_PATTERN: {value: auth, when: "@route"}}, before: {old: "@route\n"}, after: {old: "@route\nx\n", a: "@route\n", b: "x\n", c: "@route auth\n"}, expect: [a]}

- name: python imports
  rule: "FORBID_DEPENDENCY: requests"
  after: {a.py: "import os, requests as r\nfrom requests.auth import (\n  a,\n)\ndef f():\n  __import__('requests')\nfrom importlib import import_module as m\nm('requests.x')\n"}
  expect: ["a.py:1", "a.py:2", "a.py:6", "a.py:8"]
- {name: python look-alikes, rule: "FORBID_DEPENDENCY: requests", after: {p/__init__.py: "", p/a.py: "# import requests\nx = 'import requests'\nimport requests_mock\nfrom . import requests\nfrom x import requests\n", a.md: "import requests"}, expect: []}
- {name: python with a syntax error, rule: "FORBID_DEPENDENCY: requests", after: {a.py: "import requests\ndef f(:\n"}, expect: ["a.py:1"]}
- {name: python respelt, rule: "FORBID_DEPENDENCY: requests", before: {a.py: "import requests\n"}, after: {a.py: "from requests import get, post\n"}, expect: []}
- name: python layers
  rule: {FORBID_DEPENDENCY: {value: app.infra, include_paths: ["src/app/core/**"]}}
  before: {src/app/__init__.py: "", src/app/core/__init__.py: ""}
  after: {src/app/core/a.py: "from .. import infra\nfrom ..infra.db import x\nfrom .infra import y\nfrom app import ports, infra\n"}
  expect: ["src/app/core/a.py:1", "src/app/core/a.py:2", "src/app/core/a.py:4"]
- {name: python type imports, rule: {FORBID_DEPENDENCY: {value: np, type_imports: allow}}, after: {a.py: "if typing.TYPE_CHECKING:\n  import np\nif not TYPE_CHECKING:\n  import np\n"}, expect: ["a.py:4"]}
- name: javascript imports
  rule: "FORBID_DEPENDENCY: fs"
  after: {a.mjs: "import 'node:fs'\nexport * from 'fs/promises'\nrequire(/* c */ 'fs')\nimport(`fs`)\nload('fs')\nimport './fs'\nimport 'fs-extra'\nrequire(x, 'fs')\n"}
  expect: ["a.mjs:1", "a.mjs:2", "a.mjs:3", "a.mjs:4"]
- name: typescript type imports
  rule: {FORBID_DEPENDENCY: {value: "@a/b", type_imports: allow}}
  after: {a.tsx: "import type X from '@a/b'\nimport { type Y } from '@a/b'\nimport { type Z, w } from '@a/b/c'\nexport type { Q } from '@a/b'\nexport type * from '@a/b'\nconst e = <p/>\n", b.ts: "import x = require('@a/b')\n"}
  expect: ["a.tsx:3", "b.ts:1"]
- {name: typescript path, rule: "FORBID_DEPENDENCY: src/infra", after: {src/core/a.ts: "import '../infra/db.js'\nimport '../infrastructure'\nimport '../infra'\n"}, expect: ["src/core/a.ts:1", "src/core/a.ts:3"]}
- {name: go imports, rule: "FORBID_DEPENDENCY: a.io/x", after: {a.go: "package a\nimport (\n _ \"a.io/x/y\"\n \"a.io/xy\"\n)\nimport . `a.io/x`\n"}, expect: ["a.go:3", "a.go:6"]}
- {name: java imports, rule: "FORBID_DEPENDENCY: java.util.Date", after: {A.java: "import java.util.Date;\nimport java.util.DateX;\nclass A {}\n", B.java: "class B {\n java.util.Date d;\n}\n"}, expect: ["A.java:1", "B.java:2"]}
- {name: rust imports, rule: "FORBID_DEPENDENCY: serde-json", after: {a.rs: "extern crate serde_json;\npub use ::serde_json::{Value as V};\nuse crate::serde_json;\n"}, expect: ["a.rs:1", "a.rs:2"]}
- {name: rust layers, rule: "FORBID_DEPENDENCY: crate::infra", after: {src/core/a.rs: "use super::super::infra::Db;\nuse crate::{core::x, infra};\nuse super::infra;\n"}, expect: ["src/core/a.rs:1", "src/core/a.rs:2"]}
- name: python manifests
  rule: "FORBID_DEPENDENCY: my_pkg"
  after:
    pyproject.toml: "[dependency-groups]\ndev = ['My.Pkg>=1']\n[tool.poetry.group.x.dependencies]\nmy-pkg = '1'\n[tool.other]\nmy-pkg = 1\n"
    requirements/dev.txt: "my-pkg-x\nMY_PKG==1 # c\n"
  expect: ["pyproject.toml:2", "pyproject.toml:4", "requirements/dev.txt:2"]
- name: other manifests
  rule: "FORBID_DEPENDENCY: left-pad"
  after:
    package.json: "{\"scripts\": {\"left-pad\": \"x\"},\n\"devDependencies\": {\"left-pad\": \"1\"}}"
    Cargo.toml: "[dependencies.left_pad]\nversion = '1'\n"
    pom.xml: "<project><dependency>\n<groupId>g</groupId><artifactId>left-pad</artifactId></dependency></project>"
  expect: ["Cargo.toml:1", "package.json:2", "pom.xml:2"]
- {name: go.mod, rule: "FORBID_DEPENDENCY: a.io/x", after: {go.mod: "module m\nrequire (\n a.io/x v1.0.0\n a.io/xy v1.0.0\n)\n"}, expect: ["go.mod:3"]}

- {name: python calls, rule: "FORBID_CALL: datetime.datetime.now", after: {a.py: "from datetime import datetime as d\nd.now()\nnow = d.now\nnow()\ndef f(d):\n  d.now()\n"}, expect: ["a.py:2", "a.py:4"]}
- {name: shadowed builtin, rule: "FORBID_CALL: eval", after: {a.py: "from x import eval\neval(1)\n", b.py: "import builtins\nbuiltins.eval(1)\n"}, expect: ["b.py:2"]}
- {name: javascript calls, rule: "FORBID_CALL: child_process.exec", after: {a.js: "const { exec: e } = require('node:child_process')\ne()\n/x/.exec(s)\n", b.ts: "import * as cp from 'child_process'\ncp.exec()\n"}, expect: ["a.js:2", "b.ts:2"]}
- {name: go calls, rule: "FORBID_CALL: os/exec.Command", after: {a.go: "package a\nimport e \"os/exec\"\nfunc f() { e.Command() }\n"}, expect: ["a.go:3"]}
- {name: java calls, rule: "FORBID_CALL: System.exit", after: {A.java: "import static java.lang.System.exit;\nclass A { void f() {\nexit(1);\nSystem.exit(1);\nx.exit(); } }\n"}, expect: ["A.java:3", "A.java:4"]}
- {name: rust calls, rule: "FORBID_CALL: std::process::exit", after: {a.rs: "use std::process as p;\nfn f() { p::exit(1); }\n"}, expect: ["a.rs:2"]}
- {name: syntax with a predicate, rule: {FORBID_SYNTAX: {language: python, value: '((identifier) @match (#match? @match "^tmp"))'}}, after: {a.py: "tmp1 = x\ny = 1\n", a.js: "tmp1"}, expect: ["a.py:1"]}

- {name: destructured names are local, rule: "FORBID_CALL: fetch", after: {a.ts: "const a = ({ fetch }) => fetch(1)\nfunction b() { const [fetch] = x(); fetch() }\nfunction c() { for (const fetch of x) fetch() }\nfetch()\n", b.py: "a, fetch = f()\nfetch()\n"}, expect: ["a.ts:4"]}
- {name: a class named as its module, rule: "FORBID_CALL: datetime.now", after: {a.py: "from datetime import datetime\ndatetime.now()\n"}, expect: ["a.py:2"]}
- {name: a folder named as the package, rule: "FORBID_DEPENDENCY: redis", after: {app/redis/__init__.py: "from .client import X\nimport redis\n", redis/a.js: "require('./b')\n"}, expect: ["app/redis/__init__.py:2"]}
- {name: an import split in two, rule: "FORBID_DEPENDENCY: x", before: {a.py: "from x import a, b\n", a.rs: "use x::{a, b};\n"}, after: {a.py: "from x import a\nfrom x import b\n", a.rs: "use x::a;\nuse x::b;\n"}, expect: []}
- {name: a major version, rule: "FORBID_DEPENDENCY: a.io", before: {go.mod: "require a.io/x/v8 v8.0.0\n"}, after: {go.mod: "require a.io/x/v9 v9.0.0\n"}, expect: []}
- {name: a wildcard value, rule: "FORBID_DEPENDENCY: @mui/*", after: {a.js: "import '@mui/lab'\n"}, expect: ["a.js:1"]}
- {name: a wildcard import, rule: "FORBID_DEPENDENCY: java.util.Date", after: {A.java: "import java.util.*;\nclass A { Date d; }\n", B.java: "import java.util.*;\nimport java.sql.Date;\nclass B { Date d; }\n"}, expect: ["A.java:1"]}
- {name: a script with no extension, rule: "FORBID_DEPENDENCY: x", after: {bin/run: "#!/usr/bin/env python3\nimport x\n", NOTES: "import x\n"}, expect: ["bin/run:2"]}
- {name: a block reformatted, rule: {FORBID_SYNTAX: {language: typescript, value: "(enum_declaration) @match"}}, before: {a.ts: "enum A { X, Y }\n"}, after: {a.ts: "enum A {\n  X,\n  Y,\n}\nenum B {}\n"}, expect: ["a.ts:5"]}

- {name: forbidden path, rule: "FORBID_PATH: old/**", before: {old/a: "1", old/b: "2", c: "3"}, after: {old/a: null, a: "1", old/b: "4", c: null, old/c: "3"}, expect: [old/b, old/c]}
- {name: frozen path, rule: "FREEZE_PATH: m/**", before: {m/1: "a", m/2: "b", m/3: "c\n"}, after: {m/1: "x", m/2: null, m/9: "b", m/3: "c\r\n"}, expect: [m/1, m/2]}
- name: waivers
  rule: "FORBID_LITERAL: m"
  after:
    above.py: "# mneme: allow ADR-1 until=2999-01-01 the vendor needs it\nm\nm\n"
    beside.py: "m  # mneme: allow ADR-0001 why\nm\n"
    expired.py: "m  # mneme: allow ADR-0001 until=2020-01-01 why\n"
    late.py: "m  # mneme: allow ADR-0001 why, until 2020-01-01\n"
    noqa.py: "m  # mneme: allow ADR-0001  # noqa\n"
    other.py: "m  # mneme: allow ADR-0002 why\n"
    silent.js: "m /* mneme: allow ADR-0001 */\n"
    string.py: "m('# mneme: allow ADR-0001 why')\n"
  expect: ["above.py:3", "beside.py:2", "expired.py:1", "late.py:1", "noqa.py:1", "other.py:1", "silent.js:1", "string.py:1"]
