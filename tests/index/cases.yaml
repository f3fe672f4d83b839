# `before` is committed and `after` is written over it, where null deletes. `expect` holds the findings' places.
# `base` is laid under `before`. `chain` is that of the first finding, and `says` is in the terminal's output.

- name: each forbidden import is found, and says what may be imported instead
  rule: &direct {REQUIRE_LAYERS: {value: [app.web, app.services, app.db]}}
  base: &app {app/__init__.py: "", app/web/__init__.py: "", app/web/views.py: "def page(): return 1\n", app/web/admin.py: "", app/services/__init__.py: "", app/db/__init__.py: "", app/db/tables.py: "", app/util.py: ""}
  after: {app/services/a.py: "import app.db\nfrom app import web, util\nfrom ..web.unwritten import x\n"}
  expect: ["app/services/a.py:2", "app/services/a.py:3"]
  says: app.web is above app.services, which may import app.db.
- {name: a package called as a layer is, rule: {REQUIRE_LAYERS: {value: [ui, core]}}, before: {ui/a.ts: "", core/b.ts: ""}, after: {core/b.ts: "import 'ui'\nimport '../ui/a'\n"}, expect: ["core/b.ts:2"]}
- {name: the inner name wins, rule: {REQUIRE_LAYERS: {value: [app.web, app]}}, base: *app, after: {app/util.py: "import app.web\n", app/web/admin.py: "import app.util\n"}, expect: ["app/util.py:1"]}
- {name: braces make one layer, rule: {REQUIRE_LAYERS: {value: ["app.{web,services}", app.db]}}, base: *app, after: {app/services/a.py: "import app.web\n", app/db/a.py: "import app.services\n"}, expect: ["app/db/a.py:1"]}
- {name: a wildcard makes siblings, rule: {REQUIRE_LAYERS: {value: [[f/*], core]}}, before: {f/a/a.ts: "", f/b/b.ts: "", core/c.ts: ""}, after: {f/a/a.ts: "import '../b/b'\nimport '../../core/c'\n"}, expect: ["f/a/a.ts:1"]}
- {name: excluded files are not judged, rule: {REQUIRE_LAYERS: {value: [app.web, app.db], exclude_paths: ["**/test_*.py"], indirect: true}}, base: *app, before: {app/util.py: "import app.web\n"}, after: {app/db/test_a.py: "import app.web\nimport app.util\n"}, expect: []}
- name: type-only and lazy imports can be let through
  rule: {REQUIRE_LAYERS: {value: [app.web, app.db], type_imports: allow, lazy_imports: allow}}
  base: *app
  after: {app/db/a.py: "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import app.web\ndef f():\n    import app.web\nimport app.web\n"}
  expect: ["app/db/a.py:6"]
- {name: another layer in an old one's place, rule: *direct, base: *app, before: {app/db/tables.py: "import app.web\n"}, after: {app/db/tables.py: "import app.services\n"}, expect: ["app/db/tables.py:1"]}
- {name: old debt follows a rename, rule: *direct, base: *app, before: {app/db/tables.py: "import app.web.views\n"}, after: {app/db/tables.py: "import app.web.pages\n", app/web/views.py: null, app/web/pages.py: "def page(): return 1\n"}, expect: []}
- {name: an import that resolves to nothing, rule: {REQUIRE_LAYERS: {value: [src/ui, src/core]}}, before: {src/ui/a.ts: ""}, after: {src/core/b.ts: "import '../gone'\n"}, expect: [], unevaluated: [src/core/b.ts]}
- {name: a language with no reader, rule: {REQUIRE_LAYERS: {value: [shop.web, shop.db]}}, after: {src/shop/db/A.scala: "import shop.web._\n", tools/B.scala: ""}, expect: [], unevaluated: [src/shop/db/A.scala]}
- name: Java
  rule: {REQUIRE_LAYERS: {value: [shop.web, shop.db], indirect: true}}
  before: {m/Page.java: "package shop.web;\npublic class Page {}\n", m/Text.java: "package shop.util;\nimport shop.web.Page;\npublic class Text {}\n"}
  after: {m/Rows.java: "package shop.db;\nimport shop.util.Text;\nclass Rows {}\n", m/Cells.java: "package shop.db;\nimport shop.web.*;\nclass Cells { Page p; }\n"}
  expect: ["m/Cells.java:2", "m/Rows.java:2"]
- name: Go
  rule: {REQUIRE_LAYERS: {value: [a.io/m/web, internal/db], indirect: true}}
  before: {go.mod: "module a.io/m\n", web/a.go: "package web\n", web/b.go: "package web\n", util/u.go: "package util\n", internal/db/a.go: "package db\nimport \"a.io/m/util\"\n"}
  after: {util/v.go: "package util\nimport \"a.io/m/web\"\n"}
  expect: ["util/v.go:2"]
- name: Rust
  rule: {REQUIRE_LAYERS: {value: ["crate::web", "crate::db"]}}
  before: {Cargo.toml: "[package]\nname = 'm'\n", src/lib.rs: "mod web;\nmod db;\n", src/web.rs: "pub fn f() {}\n", src/db/mod.rs: ""}
  after: {src/db/mod.rs: "use super::web::f;\n"}
  expect: ["src/db/mod.rs:1"]
- name: C#
  rule: {REQUIRE_LAYERS: {value: [Shop.Web, Shop.Db]}}
  before: {Web/Page.cs: "namespace Shop.Web;\npublic class Page {}\n"}
  after: {Db/Rows.cs: "using System;\nusing Shop.Web;\nnamespace Shop.Db;\nclass Rows { Page p; }\n"}
  expect: ["Db/Rows.cs:2"]

- name: a barrel, a test and a name from the package are no members
  rule: {REQUIRE_INDEPENDENCE: {value: [f/*, app.*]}}
  base: *app
  before: {f/a.ts: "", f/b/b.ts: ""}
  after: {f/index.ts: "export * from './a'\n", f/a.test.ts: "import './a'\nimport './b/b'\n", app/db/a.py: "from app import VERSION\nfrom app import util\n"}
  expect: ["app/db/a.py:2", "f/a.test.ts:2"]
- {name: a file of another member that is not there yet, rule: {REQUIRE_INDEPENDENCE: {value: f/*}}, before: {f/b/b.ts: ""}, after: {f/a/a.ts: "import '../b/later'\nimport '../generated'\n"}, expect: ["f/a/a.ts:1"], unevaluated: [f/a/a.ts]}
- name: a re-export through a third folder
  rule: {REQUIRE_INDEPENDENCE: {value: f/*, indirect: true, except: [f/*/public.ts]}}
  before: {f/a/a.ts: "", f/b/b.ts: "", f/b/public.ts: "export * from './b'\n", ok.ts: "export * from './f/b/public'\n"}
  after: {shared.ts: "export * from './f/b/b'\n", f/a/a.ts: "import '../../ok'\nimport '../../shared'\n"}
  expect: ["shared.ts:1"]
  chain: [f/a/a.ts, shared.ts, f/b/b.ts]

- name: the shortest chain is shown
  rule: &indirect {REQUIRE_LAYERS: {value: [app.web, app.services, app.db], indirect: true}}
  base: *app
  before: {app/util.py: "import app.far\nimport app.web.admin\n", app/far.py: "import app.web.views\nimport app.util\n"}
  after: {app/db/tables.py: "import os\nimport app.util\n"}
  expect: ["app/db/tables.py:2"]
  chain: [app/db/tables.py, app/util.py, app/web/admin.py]
- {name: a file that no layer reaches is free, rule: *indirect, base: *app, after: {tests/test_a.py: "import app.web.views\nimport app.db\nfrom . import gone\n"}, expect: []}
- {name: a file on a chain that cannot be read, rule: *indirect, base: *app, before: {app/db/tables.py: "import app.util\n"}, after: {app/util.py: "from .gone import a\n"}, expect: [], unevaluated: [app/util.py]}
- name: a chain stays old when its middle is renamed
  rule: *indirect
  base: *app
  before: &chain {app/db/tables.py: "import app.util\ndef rows():\n    return app.util.text(1)\ndef cells():\n    return app.util.text(2)\n", app/util.py: "import app.web.views\ndef text(n):\n    return app.web.views.page()\n"}
  after: {app/util.py: null, app/helpers.py: "import app.web.views\n", app/db/tables.py: "import app.helpers\n"}
  expect: []
- {name: a chain stays old when its middle is split, rule: *indirect, base: *app, before: *chain, after: {app/util.py: "from app.text import text\n", app/text.py: "import app.web.views\n"}, expect: []}
- {name: a chain stays old when its start is renamed, rule: *indirect, base: *app, before: *chain, after: {app/db/tables.py: null, app/db/rows.py: "import app.util\ndef rows():\n    return app.util.text(1)\ndef cells():\n    return app.util.text(2)\n"}, expect: []}
- {name: a chain stays old when its start is split, rule: *indirect, base: *app, before: *chain, after: {app/db/tables.py: "import app.util\ndef rows():\n    return app.util.text(1)\n", app/db/cells.py: "import app.util\ndef cells():\n    return app.util.text(2)\n"}, expect: []}
- {name: a chain stays old when its end is renamed, rule: *indirect, base: *app, before: *chain, after: {app/web/views.py: null, app/web/pages.py: "", app/util.py: "import app.web.pages\n"}, expect: []}
- {name: a chain stays old when its end is split, rule: *indirect, base: *app, before: *chain, after: {app/web/views.py: "", app/web/pages.py: "def page(): return 1\n", app/util.py: "import app.web.views\nimport app.web.pages\n"}, expect: []}
- {name: a further file on an old chain, rule: *indirect, base: *app, before: *chain, after: {app/db/new.py: "import app.util\ndef other(): pass\n"}, expect: ["app/db/new.py:1"]}
- {name: a further end of an old chain, rule: *indirect, base: *app, before: *chain, after: {app/util.py: "import app.web.views\nimport app.web.admin\n"}, expect: ["app/util.py:2"]}
- {name: an old chain does not pay for another, rule: *indirect, base: *app, before: *chain, after: {app/db/tables.py: "", app/services/a.py: "import app.util\ndef other(): pass\n"}, expect: ["app/services/a.py:1"]}
- {name: a file that moves into a layer brings its chain, rule: *indirect, base: *app, before: {app/a.py: "import app.util\n", app/util.py: "import app.web\n"}, after: {app/a.py: null, app/db/a.py: "import app.util\n"}, expect: ["app/db/a.py:1"]}
- {name: a waiver covers a chain, rule: *indirect, base: *app, before: *chain, after: {app/db/new.py: "import app.util  # mneme: allow ADR-0001 until it is split\n"}, expect: []}
- name: a package that is reached through another file
  rule: {FORBID_DEPENDENCY: {value: requests, indirect: true, include_paths: [app/db/**]}}
  base: *app
  before: {app/db/tables.py: "import app.util\n"}
  after: {app/util.py: "import os\nfrom requests.auth import A\n", app/web/admin.py: "import requests\n"}
  expect: ["app/util.py:2"]
  chain: [app/db/tables.py, app/util.py, requests]

- {name: one finding for a circle of new files, rule: &files {FORBID_CYCLES: {value: "s/**"}}, after: {s/a.ts: "import './b'\n", s/b.ts: "import './a'\n"}, expect: ["s/b.ts:1"], chain: [s/b.ts, s/a.ts, s/b.ts]}
- {name: the import that closes many circles is the one named, rule: *files, before: {s/a.ts: "", s/b.ts: "import './a'\n", s/c.ts: "import './a'\n"}, after: {s/a.ts: "import './n'\n", s/n.ts: "import './b'\nimport './c'\n"}, expect: ["s/a.ts:1"]}
- {name: a file that imports itself, rule: *files, after: {s/a.ts: "import './a'\n"}, expect: []}
- {name: a circle of types, rule: {FORBID_CYCLES: {value: "s/*.{ts,tsx}", type_imports: allow}}, before: {s/a.ts: "import './b'\n", s/c.tsx: "import './b'\n"}, after: {s/b.ts: "import type { A } from './a'\nimport './c'\n"}, expect: ["s/b.ts:2"]}
- name: a circle through a file that is no unit counts only if the rule is indirect
  rule: [*files, {FORBID_CYCLES: {value: "s/**/*.ts", indirect: true}}]
  before: {s/a.ts: "import './b'\n", s/b.ts: "import '../x'\n"}
  after: {x.ts: "import './s/a'\n"}
  expect: ["x.ts:1"]
  chain: [s/b.ts, x.ts, s/a.ts, s/b.ts]
- name: a circle stays old when every file is renamed
  rule: *files
  before: &circle {s/a.ts: "import './b'\nexport const one = 1\nexport const two = 2\n", s/b.ts: "import './c'\n", s/c.ts: "import './a'\n"}
  after: {s/a.ts: null, s/b.ts: null, s/c.ts: null, s/x.ts: "import './y'\nexport const one = 1\nexport const two = 2\n", s/y.ts: "import './z'\n", s/z.ts: "import './x'\n"}
  expect: []
- {name: a circle stays old when a file is split, rule: *files, before: *circle, after: {s/a.ts: "import './b'\nimport './a2'\nexport const one = 1\n", s/a2.ts: "import './b'\nexport const two = 2\n"}, expect: []}
- {name: a circle stays old when a file is put in between, rule: *files, before: *circle, after: {s/b.ts: "import './shim'\n", s/shim.ts: "export * from './c'\n"}, expect: []}
- {name: a circle stays old when an index is skipped, rule: *files, before: *circle, after: {s/a.ts: "import './c'\nexport const one = 1\nexport const two = 2\n"}, expect: []}
- {name: a circle stays old when a module becomes a package, rule: {FORBID_CYCLES: {value: "app/**"}}, before: {app/__init__.py: "", app/a.py: "import app.b\ndef f(): pass\n", app/b.py: "import app.a\n"}, after: {app/a.py: null, app/a/__init__.py: "from .impl import f\n", app/a/impl.py: "import app.b\ndef f(): pass\n"}, expect: []}
- {name: a circle stays old when it is ported, rule: *files, before: {s/a.js: "require('./b')\n", s/b.js: "require('./a')\n"}, after: {s/a.js: null, s/b.js: null, s/a.ts: "import * as b from './b'\n", s/b.ts: "import * as a from './a'\n"}, expect: []}
- {name: a circle stays old when its last file is ported, rule: {FORBID_CYCLES: {value: "s/**/*.ts"}}, before: {s/a.js: "import './b'\n", s/b.ts: "import './a'\n"}, after: {s/a.js: null, s/a.ts: "import './b'\n"}, expect: []}
- {name: a ported file that closes a circle, rule: {FORBID_CYCLES: {value: "s/**/*.ts"}}, before: {s/a.js: "", s/b.ts: "import './a'\n"}, after: {s/a.js: null, s/a.ts: "import './b'\n"}, expect: ["s/a.ts:1"]}
- {name: a new circle within an old one, rule: *files, before: *circle, after: {s/b.ts: "import './c'\nimport './a'\n"}, expect: ["s/b.ts:2"], chain: [s/b.ts, s/a.ts, s/b.ts]}
- {name: a new file that joins an old circle, rule: *files, before: *circle, after: {s/b.ts: "import './c'\nimport './d'\n", s/d.ts: "import './a'\nexport const d = 4\n"}, expect: ["s/d.ts:1"]}
- {name: a split that makes the first circle, rule: *files, before: {s/a.ts: "export const one = 1\nexport const two = 2\n"}, after: {s/a.ts: "import './b'\nexport const one = 1\n", s/b.ts: "import './a'\nexport const two = 2\n"}, expect: ["s/b.ts:1"]}
- {name: a renamed file is not blamed for another's import, rule: *files, before: {s/a.ts: "", s/y.ts: "import './a'\nexport const one = 1\n"}, after: {s/y.ts: null, s/z.ts: "import './a'\nexport const one = 1\n", s/a.ts: "import './z'\n"}, expect: ["s/a.ts:1"]}
- name: between folders
  rule: &folders {FORBID_CYCLES: {value: app.*}}
  base: *app
  before: {app/web/views.py: "import app.db.tables\n"}
  after: {app/db/a.py: "import app.web.admin\n", app/db/b.py: "import app.web\n"}
  expect: ["app/db/a.py:1", "app/db/b.py:1"]
  chain: [app.db, app.web, app.db]
  says: app/web/views.py imports app/db/tables.py
- {name: one more import along an old circle of folders, rule: *folders, base: *app, before: {app/web/views.py: "import app.db\n", app/db/a.py: "import app.web\n"}, after: {app/db/b.py: "import app.web\n"}, expect: []}
- name: a circle of folders stays old when one is renamed
  rule: {FORBID_CYCLES: {value: s/*}}
  before: {s/a/x.ts: "import '../b/y'\n", s/b/y.ts: "export {}\n", s/b/z.ts: "import '../a/x'\n"}
  after: {s/a/x.ts: "import '../c/y'\n", s/b/y.ts: null, s/b/z.ts: null, s/c/y.ts: "export {}\n", s/c/z.ts: "import '../a/x'\n"}
  expect: []
- {name: a circle cannot be ruled out, rule: *files, after: {s/a.ts: "import './gone'\n", s/b.dart: "", s/c.md: ""}, expect: [], unevaluated: [s/a.ts, s/b.dart]}
