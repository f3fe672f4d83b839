# Each case judges `after`, laid over `before` (null deletes). `expect` is what a commit finds.
# `at_call` is what the same change finds as a call, where that differs.

moves:
  - name: a function moves to a file that exists
    rule: &eval {FORBID_CALL: eval}
    before: {a.py: &two "def one():\n    return 1\n\n\ndef run(text):\n    code = text.strip()\n    return eval(code)\n", b.py: "y = 2\n"}
    after: {a.py: &one "def one():\n    return 1\n", b.py: "y = 2\n\n\ndef run(text):\n    code = text.strip()\n    return eval(code)\n"}
    expect: []
  - name: it moves, and one more is added
    rule: *eval
    before: {a.py: *two}
    after: {a.py: *one, b.py: "def two(formula):\n    return eval(formula + '2')\n\n\ndef run(text):\n    code = text.strip()\n    return eval(code)\n"}
    expect: ["b.py:2"]
  - name: it moves, with every name changed
    rule: *eval
    before: {a.py: *two}
    after: {a.py: *one, b.py: "def execute(source):\n    body = source.strip()\n    return eval(body)\n"}
    expect: []
  - name: a method becomes a function elsewhere
    rule: *eval
    before: {a.py: "class A:\n    size = 1\n\n    def run(self):\n        return eval(self.code)\n"}
    after: {a.py: "class A:\n    size = 1\n", b.py: "def run(code):\n    return eval(code)\n"}
    expect: []
  - name: it moves and is wrapped
    rule: *eval
    before: {a.py: "x = 1\nresult = eval(text, {'a': first, 'b': second})\n"}
    after: {a.py: "x = 1\n", b.py: "result = eval(\n    text,\n    {\"a\": first, \"b\": second},\n)\n"}
    expect: []
  - name: a call is taken out into a helper in another file
    rule: *eval
    before: {a.py: "def total(rows):\n    log(rows)\n    value = eval(rows)\n    return value\n"}
    after: {a.py: "from b import compute\n\ndef total(rows):\n    log(rows)\n    value = compute(rows)\n    return value\n", b.py: "def compute(text):\n    return eval(text)\n"}
    expect: []
  - name: two files swap their functions
    rule: *eval
    before: {a.py: "x = 1\ndef f(a):\n    return eval(a)\n", b.py: "y = 1\ndef g(b):\n    print(eval(b + 'x'))\n    z = eval(b)\n"}
    after: {b.py: "y = 1\ndef f(a):\n    return eval(a)\n", a.py: "x = 1\ndef g(b):\n    print(eval(b + 'x'))\n    z = eval(b)\n"}
    expect: []
  - name: it moves to two places
    rule: *eval
    before: {a.py: *two}
    after: {a.py: *one, b.py: &run "def run(text):\n    code = text.strip()\n    return eval(code)\n", c.py: *run}
    expect: ["c.py:3"]
  - name: paying one debt buys no other
    rule: *eval
    before: {a.py: *run, b.py: "def total(rows):\n    return sum(rows)\n"}
    after: {a.py: "def run(text):\n    return int(text)\n", b.py: "def total(rows):\n    return eval(rows)\n"}
    expect: ["b.py:2"]
  - name: deleting a function buys no unrelated one
    rule: *eval
    before: {a.py: *two}
    after: {a.py: *one, b.py: "def total(rows):\n    formula = '+'.join(rows)\n    return eval(formula)\n"}
    expect: ["b.py:3"]
  - name: nor does paying in the same file
    rule: *eval
    before: {a.py: "def run(text):\n    return eval(text)\n\n\ndef total(rows):\n    return sum(rows)\n"}
    after: {a.py: "def run(text):\n    return int(text)\n\n\ndef total(rows):\n    return eval('+'.join(rows))\n"}
    expect: ["a.py:6"]
  - name: nor with a short call
    rule: *eval
    before: {a.py: "def run(text):\n    return eval(text)\n\n\ndef total(rows):\n    return sum(rows)\n"}
    after: {a.py: "def run(text):\n    return int(text)\n\n\ndef total(rows):\n    return eval(rows)\n"}
    expect: ["a.py:6"]
  - name: it moves out, and a new one takes its place
    rule: *eval
    before: {a.py: *two}
    after: {a.py: "def one():\n    return eval('1 + 1')\n", b.py: *run}
    expect: ["a.py:2"]
  - name: from outside the scope
    rule: {FORBID_CALL: {value: eval, include_paths: ["src/**"]}}
    before: {tools/a.py: *two}
    after: {tools/a.py: *one, src/b.py: *run}
    expect: ["src/b.py:3"]
  - name: typescript
    rule: {FORBID_LITERAL: process.env}
    before: {a.ts: "export const n = 1\nexport function key() {\n  const value = process.env.KEY\n  return value ?? ''\n}\n"}
    after: {a.ts: "export const n = 1\n", b.ts: "export const key = () => {\n  const value = process.env.KEY;\n  return value ?? \"\";\n};\n"}
    expect: []
  - name: a file with no grammar
    rule: {FORBID_PATTERN: 'us-east-\d'}
    before: {main.tf: "a = 1\nprovider \"aws\" {\n  region = \"us-east-1\"\n}\n"}
    after: {main.tf: "a = 1\n", providers.tf: "provider \"aws\" {\n  region = \"us-east-1\"\n}\n"}
    expect: []
  - name: the waiver moves along
    rule: *eval
    before: {a.py: "x = 1\ndef run(text):\n    return eval(text)  # mneme: allow ADR-1 trusted\n"}
    after: {a.py: "x = 1\n", b.py: "y = 2\nz = 3\nw = 4\nv = 5\nu = 6\ndef run(text):\n    return eval(text)  # mneme: allow ADR-1 trusted\n"}
    expect: []
  - name: the waiver is left behind
    rule: *eval
    before: {a.py: "x = 1\ndef run(text):\n    return eval(text)  # mneme: allow ADR-1 trusted\n"}
    after: {a.py: "x = 1\n", b.py: "def run(text):\n    return eval(text)\n"}
    expect: ["b.py:2"]
  - name: a part of a file that lacked a required pattern
    rule: {REQUIRE_PATTERN: {value: login_required, when: "@route"}}
    before: {a.py: "@route('/a')\ndef a():\n    return 1\n\n@route('/b')\ndef b():\n    return 2\n\n@route('/c')\ndef c():\n    return 3\n\n@route('/d')\ndef d():\n    return 4\n"}
    after: {a.py: "@route('/a')\ndef a():\n    return 1\n\n@route('/b')\ndef b():\n    return 2\n\n@route('/c')\ndef c():\n    return 3\n", d.py: "@route('/d')\ndef d():\n    return 4\n", e.py: "@route('/e')\ndef e():\n    return 5\n"}
    expect: [e.py]

imports:
  - name: a module is split
    rule: &requests {FORBID_DEPENDENCY: requests}
    before: {net.py: &net "import requests\n\n\ndef read(url):\n    reply = requests.get(url, timeout=3)\n    return reply.text\n\n\ndef send(url, body):\n    reply = requests.post(url, data=body)\n    return reply.ok\n"}
    after:
      net.py: null
      net/reading.py: &read "import requests\n\n\ndef read(url):\n    reply = requests.get(url, timeout=3)\n    return reply.text\n"
      net/sending.py: &send "import requests\n\n\ndef send(url, body):\n    reply = requests.post(url, data=body)\n    return reply.ok\n"
    expect: []
  - {name: one function leaves and the import stays too, rule: *requests, before: {net.py: *net}, after: {net.py: *read, b.py: *send}, expect: []}
  - {name: the same under a literal, rule: {FORBID_LITERAL: requests}, before: {net.py: *net}, after: {net.py: *read, b.py: *send}, expect: []}
  - {name: the same under a pattern for the import, rule: {FORBID_PATTERN: ^import requests}, before: {net.py: *net}, after: {net.py: *read, b.py: *send}, expect: []}
  - name: the import is respelt on the way
    rule: *requests
    before: {net.py: *net}
    after: {net.py: *read, b.py: "from requests import post\n\n\ndef send(url, body):\n    reply = post(url, data=body)\n    return reply.ok\n"}
    expect: []
  - name: the import also serves new code
    rule: *requests
    before: {net.py: *net}
    after: {net.py: *read, b.py: "import requests\n\n\ndef send(url, body):\n    reply = requests.post(url, data=body)\n    return reply.ok\n\n\ndef drop(url):\n    requests.delete(url)\n"}
    expect: ["b.py:1"]
  - name: a comment or a message is no use of it
    rule: *requests
    before: {net.py: *net}
    after: {net.py: *read, b.py: "\"\"\"Sends requests.\"\"\"\nimport requests\n\nNOTE = 'too many requests'\n\n# All requests go here.\ndef send(url, body):\n    reply = requests.post(url, data=body)\n    return reply.ok\n"}
    expect: []
  - name: the moved code does not use it
    rule: *requests
    before: {a.py: "import requests\n\ndef get(url):\n    return requests.get(url)\n\ndef add(a, b):\n    total = a + b\n    return total\n"}
    after: {a.py: "import requests\n\ndef get(url):\n    return requests.get(url)\n", b.py: "import requests\n\ndef add(a, b):\n    total = a + b\n    return total\n"}
    expect: ["b.py:1"]
  - name: removing an import buys no other
    rule: *requests
    before: {a.py: *read, b.py: "x = 1\n"}
    after: {a.py: "import gateway\n\n\ndef read(url):\n    reply = gateway.get(url, timeout=3)\n    return reply.text\n", b.py: "import requests\nx = requests.head('a')\n"}
    expect: ["b.py:1"]
  - {name: a lone import moves, rule: {FORBID_LITERAL: requests}, before: {a.py: "import requests\nx = 1\n", b.py: "y = 2\n"}, after: {a.py: "x = 1\n", b.py: "import requests\ny = 2\n"}, expect: ["b.py:1"]}
  - {name: a file moves to two places, rule: *requests, before: {a.py: *read}, after: {a.py: null, b.py: *read, c.py: *read}, expect: ["c.py:1"]}
  - {name: setup.py gives way to pyproject.toml, rule: *requests, before: {setup.py: "setup(install_requires=['requests'])\n"}, after: {setup.py: null, pyproject.toml: "[project]\ndependencies = ['requests']\n"}, expect: []}
  - {name: one package's entry buys none in another, rule: *requests, before: {a/requirements.txt: "a\nb\nrequests\n", b/requirements.txt: "c\n"}, after: {a/requirements.txt: "a\nb\n", b/requirements.txt: "c\nrequests\n"}, expect: ["b/requirements.txt:2"]}
  - name: an import inside a function moves to a file that has it too
    rule: *requests
    before: {a.py: "x = 1\ndef drop(url):\n    import requests\n    requests.delete(url)\n", b.py: *read}
    after: {a.py: "x = 1\n", b.py: "import requests\n\n\ndef read(url):\n    reply = requests.get(url, timeout=3)\n    return reply.text\ndef drop(url):\n    import requests\n    requests.delete(url)\n"}
    expect: []
  - name: the requirements move into pyproject.toml
    rule: *requests
    before: {requirements.txt: "flask>=3\nrequests>=2\nclick\n", pyproject.toml: "[tool.x]\n"}
    after: {requirements.txt: null, pyproject.toml: "[project]\nname = 'a'\nversion = '1'\ndependencies = [\n  'flask>=3',\n  'requests>=2',\n  'click',\n]\n[tool.x]\n"}
    expect: []
  - name: javascript
    rule: {FORBID_DEPENDENCY: lodash}
    before: {a.js: "import { map, sum } from 'lodash'\nexport const ids = rows => map(rows, 'id')\nexport const total = rows => sum(rows)\n"}
    after: {a.js: "import { map } from 'lodash'\nexport const ids = rows => map(rows, 'id')\n", b.js: "import { sum } from 'lodash'\nexport const total = rows => sum(rows)\n"}
    expect: []
  - name: require
    rule: {FORBID_DEPENDENCY: lodash}
    before: {a.js: "const _ = require('lodash')\nexports.ids = rows => _.map(rows, 'id')\nexports.total = rows => _.sum(rows)\n"}
    after: {a.js: "const _ = require('lodash')\nexports.ids = rows => _.map(rows, 'id')\n", b.js: "const _ = require('lodash')\nexports.total = rows => _.sum(rows)\n"}
    expect: []
  - name: go
    rule: {FORBID_DEPENDENCY: github.com/pkg/errors}
    before: {a.go: "package a\n\nimport (\n\t\"fmt\"\n\t\"github.com/pkg/errors\"\n)\n\nfunc A() error {\n\treturn errors.New(fmt.Sprint(1))\n}\n\nfunc B(err error) error {\n\treturn errors.Wrap(err, \"b\")\n}\n"}
    after: {a.go: "package a\n\nimport (\n\t\"fmt\"\n\t\"github.com/pkg/errors\"\n)\n\nfunc A() error {\n\treturn errors.New(fmt.Sprint(1))\n}\n", b.go: "package a\n\nimport \"github.com/pkg/errors\"\n\nfunc B(err error) error {\n\treturn errors.Wrap(err, \"b\")\n}\n"}
    expect: []
  - name: java
    rule: {FORBID_DEPENDENCY: org.joda.time}
    before: {A.java: "import org.joda.time.DateTime;\nclass A {\n  int size() { return 1; }\n  DateTime now() {\n    return DateTime.now();\n  }\n}\n"}
    after: {A.java: "class A {\n  int size() { return 1; }\n}\n", Clock.java: "import org.joda.time.DateTime;\nclass Clock {\n  static DateTime now() {\n    return DateTime.now();\n  }\n}\n"}
    expect: []
  - name: a trait is used without its name
    rule: {FORBID_DEPENDENCY: itertools}
    before: {a.rs: "use itertools::Itertools;\nfn r(a: X) -> Y {\n  a.sorted()\n}\nfn p(s: X) -> Y {\n  s.iter().unique()\n}\n"}
    after: {a.rs: "use itertools::Itertools;\nfn r(a: X) -> Y {\n  a.sorted()\n}\n", b.rs: "use itertools::Itertools;\nfn p(s: X) -> Y {\n  s.iter().unique()\n}\n"}
    expect: []
  - name: a wildcard goes with the code
    rule: {FORBID_DEPENDENCY: tkinter}
    before: {a.py: "from tkinter import *\nx = 1\ny = 2\nz = 3\nw = 4\nv = 5\ndef show():\n    root = Tk()\n    root.mainloop()\n"}
    after: {a.py: "x = 1\ny = 2\nz = 3\nw = 4\nv = 5\n", b.py: "from tkinter import *\ndef show():\n    root = Tk()\n    root.mainloop()\n"}
    expect: []
  - name: an import inside a moved function
    rule: *requests
    before: {a.py: "x = 1\ny = 2\nz = 3\nw = 4\ndef read(url):\n    import requests\n    return requests.get(url)\n", b.py: "a = 1\n"}
    after: {a.py: "x = 1\ny = 2\nz = 3\nw = 4\n", b.py: "a = 1\ndef read(url):\n    import requests\n    return requests.get(url)\n"}
    expect: []
  - name: a layer's debt moves within the layer
    rule: {REQUIRE_LAYERS: [app.web, app.db]}
    before: {app/web/views.py: "def url(x): ...\n", app/db/a.py: "from app.web.views import url\nA = 1\nB = 2\nC = 3\nD = 4\ndef link(row):\n    return url(row.id)\n"}
    after: {app/db/a.py: "A = 1\nB = 2\nC = 3\nD = 4\n", app/db/b.py: "from app.web.views import url\ndef link(row):\n    return url(row.id)\n"}
    expect: []
  - name: the same import again, on the way to making it lazy
    rule: *requests
    before: {a.py: *read}
    after: {a.py: "import requests\n\n\ndef read(url):\n    import requests\n    reply = requests.get(url, timeout=3)\n    return reply.text\n"}
    expect: []
  - name: one import becomes a lazy one in each function
    rule: *requests
    before: {a.py: *net}
    after: {a.py: "def read(url):\n    import requests\n    return requests.get(url)\n\n\ndef send(url, body):\n    from requests import post\n    return post(url, data=body)\n"}
    expect: []
  - name: the same module of a layer again, and not another
    rule: {REQUIRE_LAYERS: [app.web, app.db]}
    before: {app/web/a.py: "X = 1\n", app/web/b.py: "Y = 1\n", app/db/a.py: "from app.web.a import X\n"}
    after: {app/db/a.py: "from app.web.a import X\ndef f():\n    from app.web.a import X\n    from app.web.b import Y\n"}
    expect: ["app/db/a.py:4"]
  - name: the same again in a file that has moved
    rule: *requests
    before: {a.py: *read}
    after: {a.py: null, b.py: "import requests\n\n\ndef read(url):\n    import requests\n    reply = requests.get(url, timeout=3)\n    return reply.text\n"}
    expect: []
  - name: the same again in javascript
    rule: {FORBID_DEPENDENCY: lodash}
    before: {a.js: "import _ from 'lodash'\n"}
    after: {a.js: "import _ from 'lodash'\nconst load = () => import('lodash')\n"}
    expect: []
  - {name: an allowed lazy import excuses no eager one, rule: {FORBID_DEPENDENCY: {value: requests, lazy_imports: allow}}, before: {a.py: "def f():\n    import requests\n"}, after: {a.py: "import requests\ndef f():\n    import requests\n"}, expect: ["a.py:1"]}
  - {name: nor does a waived one, rule: *requests, before: {a.py: "import requests  # mneme: allow ADR-1 why\n"}, after: {a.py: "import requests  # mneme: allow ADR-1 why\ndef f():\n    import requests\n"}, expect: ["a.py:3"]}
  - {name: a package that joins a second group, rule: *requests, before: {pyproject.toml: "[dependency-groups]\ndev = ['requests']\n"}, after: {pyproject.toml: "[dependency-groups]\ndev = ['requests']\n[project]\ndependencies = ['requests']\n"}, expect: ["pyproject.toml:4"]}
  - {name: another package in its place, rule: {FORBID_DEPENDENCY: [requests, httpx]}, before: {a.py: "import requests as http\n"}, after: {a.py: "import httpx as http\n"}, expect: ["a.py:1"]}
  - {name: the same under a pattern, rule: {FORBID_PATTERN: import (requests|httpx)}, before: {a.py: "import requests\n"}, after: {a.py: "import httpx\n"}, expect: ["a.py:1"]}
  - {name: another module of the same package, rule: *requests, before: {a.py: "import requests\n"}, after: {a.py: "from requests.api import get\n"}, expect: []}
  - name: another layer in its place
    rule: {REQUIRE_LAYERS: [app.web, app.services, app.db]}
    before: {app/web/a.py: "X = 1\n", app/services/a.py: "X = 1\n", app/db/a.py: "from app.services.a import X\n"}
    after: {app/db/a.py: "from app.web.a import X\n"}
    expect: ["app/db/a.py:1"]

renames:
  - name: the module is renamed
    rule: &infra {FORBID_DEPENDENCY: {value: app.services, include_paths: ["app/infra/**"]}}
    before: &conf {app/services/conf.py: "LIMIT = 1\n", app/services/mail.py: "def send(): ...\n", app/infra/a.py: "from app.services.conf import LIMIT\n"}
    after: {app/services/conf.py: null, app/services/settings.py: "LIMIT = 1\n", app/infra/a.py: "from app.services.settings import LIMIT\n"}
    expect: []
  - name: it becomes a package
    rule: *infra
    before: *conf
    after: {app/services/conf.py: null, app/services/conf/__init__.py: "", app/services/conf/limits.py: "LIMIT = 1\n", app/infra/a.py: "from app.services.conf.limits import LIMIT\n"}
    expect: []
  - name: the name moves to a module that exists
    rule: *infra
    before: *conf
    after: {app/services/conf.py: "", app/services/mail.py: "LIMIT = 1\ndef send(): ...\n", app/infra/a.py: "from app.services.mail import LIMIT\n"}
    expect: []
  - {name: another module in its place, rule: *infra, before: *conf, after: {app/infra/a.py: "from app.services.mail import send\n"}, expect: ["app/infra/a.py:1"]}
  - name: the old module goes, and an unrelated one comes
    rule: *infra
    before: *conf
    after: {app/services/conf.py: null, app/services/billing.py: "def charge(): ...\n", app/infra/a.py: "from app.services.billing import charge\n"}
    expect: ["app/infra/a.py:1"]
  - name: a rename excuses no new importer
    rule: *infra
    before: *conf
    after: {app/services/conf.py: null, app/services/settings.py: "LIMIT = 1\n", app/infra/a.py: "from app.services.settings import LIMIT\n", app/infra/b.py: "from app.services.settings import LIMIT\n"}
    expect: ["app/infra/b.py:1"]
  - name: the importer is edited before the module is renamed
    rule: *infra
    before: *conf
    after: {app/infra/a.py: "from app.services.settings import LIMIT\n"}
    expect: ["app/infra/a.py:1"]
    at_call: []
  - name: the module was renamed by an earlier call
    rule: *infra
    before: {app/services/settings.py: "LIMIT = 1\n", app/infra/a.py: "from app.services.conf import LIMIT\n"}
    after: {app/infra/a.py: "from app.services.settings import LIMIT\n"}
    expect: []
  - name: the module itself is what is imported
    rule: *infra
    before: {app/services/conf.py: "LIMIT = 1\n", app/infra/a.py: "from app.services import conf\n"}
    after: {app/services/conf.py: null, app/services/settings.py: "LIMIT = 1\n", app/infra/a.py: "from app.services import settings\n"}
    expect: []
  - name: typescript, with the importer moved too
    rule: {FORBID_DEPENDENCY: {value: src/db, include_paths: ["src/ui/**"]}}
    before: {src/db/conn.ts: "export const q = 1\n", src/ui/a.ts: "import { q } from '../db/conn'\nexport const a = q\nexport const b = 2\n"}
    after: {src/db/conn.ts: null, src/db/pool.ts: "export const q = 1\n", src/ui/a.ts: null, src/ui/x/a.ts: "import { q } from '../../db/pool'\nexport const a = q\nexport const b = 2\n"}
    expect: []
  - name: a go package
    rule: {FORBID_DEPENDENCY: {value: internal/db, include_paths: ["web/**"]}}
    before: {go.mod: "module a.io/m\n", internal/db/conn/a.go: "package conn\n\nfunc Open() {}\n", web/a.go: "package web\nimport \"a.io/m/internal/db/conn\"\n"}
    after: {internal/db/conn/a.go: null, internal/db/pool/a.go: "package pool\n\nfunc Open() {}\n", web/a.go: "package web\nimport \"a.io/m/internal/db/pool\"\n"}
    expect: []
  - name: a java class
    rule: {FORBID_DEPENDENCY: {value: shop.db, include_paths: ["shop/web/**"]}}
    before: {shop/db/Dao.java: "package shop.db;\npublic class Dao {}\n", shop/web/A.java: "package shop.web;\nimport shop.db.Dao;\nclass A {}\n"}
    after: {shop/db/Dao.java: null, shop/db/Store.java: "package shop.db;\npublic class Store {}\n", shop/web/A.java: "package shop.web;\nimport shop.db.Store;\nclass A {}\n"}
    expect: []

edits:
  - {name: quotes, rule: {FORBID_PATTERN: 'environ\[[^\]]+\]'}, before: {a.py: "k = environ['KEY']\n"}, after: {a.py: "k = environ[\"KEY\"]\n"}, expect: []}
  - {name: a value inside a match, rule: &region {FORBID_PATTERN: 'eu-\d'}, before: {a: "eu-1\n"}, after: {a: "eu-2\n"}, expect: []}
  - {name: another match in another place, rule: *region, before: {a: "x = eu-1\nb\nc\n"}, after: {a: "b\nc\nzone: eu-2\n"}, expect: ["a:3"]}
  - {name: an edit and an addition, rule: *region, before: {a: "home = eu-1\n"}, after: {a: "away = eu-3\nhome = eu-2\n"}, expect: ["a:1"]}
  - {name: edited and moved down, rule: *region, before: {a: "home_region = pick(zones, eu-1, fallback)\nb\nc\n"}, after: {a: "b\nc\nhome_region = pick(zones, eu-2, fallback)\n"}, expect: []}
  - {name: a wrapped statement, rule: &assert {FORBID_SYNTAX: {language: python, value: "(assert_statement) @match"}}, before: {a.py: "assert first and second, 'why'\n"}, after: {a.py: "assert (\n    first and second\n), \"why\"\n"}, expect: []}
  - {name: a syntax match rewritten in place, rule: *assert, before: {a.py: "def f(x):\n    assert x\n    return x\n"}, after: {a.py: "def f(x):\n    assert isinstance(x, int), 'bad'\n    return x\n"}, expect: []}
  - {name: a function is renamed and rewritten, rule: *eval, before: {a.py: *run}, after: {a.py: "def compute(formula, names):\n    result = eval(formula, {}, names)\n    return result\n"}, expect: []}
  - {name: a helper is taken out, rule: *eval, before: {a.py: *run}, after: {a.py: "def _value(s):\n    v = eval(s, {})\n    return v\n\ndef run(text):\n    return _value(text.strip())\n"}, expect: []}
  - {name: a helper is inlined, rule: *eval, before: {a.py: "def _value(s):\n    v = eval(s, {})\n    return v\n\ndef run(text):\n    return _value(text.strip())\n"}, after: {a.py: *run}, expect: []}
  - {name: top-level code goes into a function, rule: *eval, before: {a.py: "v = eval(sys.argv[1])\n"}, after: {a.py: "def main(args):\n    return eval(args.text)\n"}, expect: []}
  - {name: a syntax error is mended, rule: {FORBID_DEPENDENCY: [requests, axios]}, before: {a.js: "x = f(`\nimport 'requests'\n"}, after: {a.js: "x = f(``)\nimport 'requests'\nimport 'axios'\n"}, expect: ["a.js:3"]}
  - {name: a notebook that does not load, rule: {FORBID_LITERAL: bad}, before: {a.ipynb: "bad(1)\n"}, after: {a.ipynb: "bad(2)\nx = bad.other(a, b)\n"}, expect: ["a.ipynb:2"]}

copies:
  - {name: a function with its import, rule: *requests, before: {net.py: *net}, after: {b.py: *send}, expect: ["b.py:1"], at_call: []}
  - {name: the same under a literal, rule: {FORBID_LITERAL: requests}, before: {net.py: *net}, after: {b.py: *send}, expect: ["b.py:1", "b.py:5"], at_call: []}
  - {name: into a class in a file that exists, rule: *eval, before: {a.py: *two, b.py: "class B:\n    x = 1\n"}, after: {b.py: "class B:\n    x = 1\n\n    def run(self, text):\n        code = text.strip()\n        return eval(code)\n"}, expect: ["b.py:6"], at_call: []}
  - {name: a manifest into another, rule: *requests, before: {requirements.txt: "flask>=3\nrequests>=2\nclick\n"}, after: {pyproject.toml: "[project]\ndependencies = [\n  'flask>=3',\n  'requests>=2',\n  'click',\n]\n"}, expect: ["pyproject.toml:4"], at_call: []}
  - {name: a lone import, rule: *requests, before: {net.py: *net}, after: {b.py: "import requests\n"}, expect: ["b.py:1"]}
  - {name: a block of imports, rule: *requests, before: {a.py: "import os\nimport requests\nimport sys\n"}, after: {b.py: "import os\nimport requests\nimport sys\n"}, expect: ["b.py:2"]}
  - {name: a lone line, rule: *eval, before: {a.py: *two}, after: {b.py: "def other(rows):\n    code = rows[0]\n    return eval(code)\n"}, expect: ["b.py:3"]}
  - {name: an import and a lone line, rule: {FORBID_LITERAL: requests}, before: {a.py: "import requests\nrequests.get(url)\nx = 1\n"}, after: {b.py: "import requests\nrequests.get(url)\n"}, expect: ["b.py:1", "b.py:2"]}
  - {name: new code in the style of the old, rule: *requests, before: {net.py: *net}, after: {b.py: "import requests\n\n\ndef drop(url):\n    reply = requests.delete(url, timeout=3)\n    return reply.text\n"}, expect: ["b.py:1"]}
  - {name: a copy and something new, rule: *eval, before: {a.py: *two}, after: {b.py: "def run(text):\n    code = text.strip()\n    return eval(code)\n\nx = eval('2')\n"}, expect: ["b.py:3", "b.py:5"], at_call: ["b.py:5"]}
  - {name: from outside the scope, rule: {FORBID_CALL: {value: eval, include_paths: ["src/**"]}}, before: {tools/a.py: *two}, after: {src/b.py: *run}, expect: ["src/b.py:3"]}

instructions:
  - {name: they may state the ban, rule: {FORBID_LITERAL: moment}, after: {AGENTS.md: moment, a/CLAUDE.md: moment, .cursor/rules/a.mdc: moment, .github/copilot-instructions.md: moment, README.md: moment}, expect: ["README.md:1"]}
  - {name: a wide scope does not name them, rule: {FORBID_PATTERN: {value: moment, include_paths: ["**/*.md"]}}, after: {AGENTS.md: moment}, expect: []}
  - {name: a scope that names them, rule: {FORBID_LITERAL: {value: moment, include_paths: ["**/{AGENTS,README}.md", "docs/**"]}}, after: {AGENTS.md: moment, docs/CLAUDE.md: moment}, expect: ["AGENTS.md:1"]}

waivers:
  - {name: behind a wrapped call, rule: *eval, after: {a.py: "eval(\n    'a'\n)  # mneme: allow ADR-1 why\neval('b')\n"}, expect: ["a.py:4"], waives: 1}
  - {name: above a wrapped statement, rule: *eval, after: {a.py: "# mneme: allow ADR-1 why\n# and more words\nx = f(\n    eval('a')\n)\neval('b')\n"}, expect: ["a.py:6"], waives: 1}
  - {name: behind the opening bracket, rule: *eval, after: {a.py: "x = (  # mneme: allow ADR-1 why\n    eval('a')\n)\n"}, expect: [], waives: 1}
  - {name: behind a wrapped import, rule: *requests, after: {a.py: "from requests import (\n    get,\n)  # mneme: allow ADR-1 why\n"}, expect: [], waives: 1}
  - {name: the head of an if and not its body, rule: *eval, after: {a.py: "if (\n    eval('a')\n):  # mneme: allow ADR-1 why\n    eval('b')\n"}, expect: ["a.py:4"], waives: 1}
  - {name: not a function's body, rule: *eval, after: {a.py: "# mneme: allow ADR-1 why\ndef f():\n    eval('a')\n", b.js: "// mneme: allow ADR-1 why\nfunction f() {\n  eval('a')\n}\n", c.js: "// mneme: allow ADR-1 why\nit('x', () => {\n  go()\n  eval('a')\n})\n"}, expect: ["a.py:3", "b.js:3", "c.js:4"], waives: 0}
  - {name: nor in other languages, rule: {FORBID_LITERAL: bad}, after: {a.go: "package a\n// mneme: allow ADR-1 why\nfunc f() {\n\tbad()\n}\n", a.kt: "// mneme: allow ADR-1 why\nfun f() {\n  bad()\n}\n", a.ts: "// mneme: allow ADR-1 why\nexport function f() {\n  bad()\n}\n"}, expect: ["a.go:4", "a.kt:3", "a.ts:3"], waives: 0}
  - {name: not across a blank line, rule: *eval, after: {a.py: "# mneme: allow ADR-1 why\n\neval('a')\n"}, expect: ["a.py:3"], waives: 0}
  - {name: not the statement above, rule: *eval, after: {a.py: "eval('a')\n# mneme: allow ADR-1 why\nx = 1\n"}, expect: ["a.py:1"], waives: 0}
  - {name: a chain, rule: {FORBID_CALL: fetch}, after: {a.ts: "const a = await fetch(url)\n  .then(f)\n  .catch(g); // mneme: allow ADR-1 why\n"}, expect: [], waives: 1}
  - {name: a callback that was one line, rule: *eval, after: {a.js: "rows.forEach((row) => {\n  eval(row);\n}); // mneme: allow ADR-1 why\n", b.js: "if (a) {\n  eval(b);\n} // mneme: allow ADR-1 why\neval(c);\n"}, expect: ["b.js:4"], waives: 2}
  - {name: moved from behind a brace, rule: *eval, after: {a.js: "if (eval(a)) {\n  // mneme: allow ADR-1 why\n  go();\n}\n", b.js: "if (eval(a)) {\n  // mneme: allow ADR-1 why\n  eval(b);\n}\n"}, expect: ["b.js:1"], waives: 2}
  - {name: moved from behind a brace to above old debt, rule: *eval, before: {a.js: "if (eval(a)) { // mneme: allow ADR-1 why\n  eval(b)\n}\n"}, after: {a.js: "if (eval(a)) {\n  // mneme: allow ADR-1 why\n  eval(b);\n}\n"}, expect: []}
  - {name: and it excuses nothing new there, rule: *eval, before: {a.js: "if (eval(a)) { // mneme: allow ADR-1 why\n}\n"}, after: {a.js: "if (eval(a)) {\n  // mneme: allow ADR-1 why\n  eval(b);\n}\n"}, expect: ["a.js:3"]}
  - {name: one import of a go block, rule: {FORBID_DEPENDENCY: [a.io/x, a.io/y]}, after: {a.go: "package a\nimport (\n\t\"a.io/x\" // mneme: allow ADR-1 why\n\t\"a.io/y\"\n)\n"}, expect: ["a.go:4"], waives: 1}
  - {name: one entry of a manifest, rule: {FORBID_DEPENDENCY: [x, y]}, after: {pyproject.toml: "[project]\ndependencies = [\n  'x',  # mneme: allow ADR-1 why\n  'y',\n]\n"}, expect: ["pyproject.toml:4"], waives: 1}
  - {name: with no grammar, rule: {FORBID_LITERAL: print}, after: {a.swift: "print(\n  a\n) // mneme: allow ADR-1 why\nprint(b)\n"}, expect: ["a.swift:4"], waives: 1}

refactored:
  - name: JavaScript becomes TypeScript
    rule: {"FORBID_DEPENDENCY": "moment"}
    before: {"a.js": "const moment = require('moment')\nfunction f(a) {\n  console.log(a)\n  return moment(a)\n}\nmodule.exports = { f }\n"}
    after: {"a.js": null, "a.ts": "import moment from 'moment';\n\nexport function f(a: string): moment.Moment {\n  console.log(a);\n  return moment(a);\n}\n"}
    expect: []
  - name: the whole package is renamed
    rule: {"FORBID_DEPENDENCY": {"value": "*.services", "include_paths": ["*/infra/**"]}}
    before: {"app/__init__.py": "", "app/services/conf.py": "LIMIT = 1\n", "app/infra/a.py": "from app.services.conf import LIMIT\n"}
    after: {"app/__init__.py": null, "app/services/conf.py": null, "app/infra/a.py": null, "shop/__init__.py": "", "shop/services/conf.py": "LIMIT = 1\n", "shop/infra/a.py": "from shop.services.conf import LIMIT\n"}
    expect: []
  - name: the imported module is split
    rule: {"FORBID_DEPENDENCY": {"value": "app.services", "include_paths": ["app/infra/**"]}}
    before: {"app/services/conf.py": "LIMIT = 1\nSIZE = 2\n", "app/infra/a.py": "from app.services.conf import LIMIT, SIZE\n"}
    after: {"app/services/conf.py": null, "app/services/limits.py": "LIMIT = 1\n", "app/services/sizes.py": "SIZE = 2\n", "app/infra/a.py": "from app.services.limits import LIMIT\nfrom app.services.sizes import SIZE\n"}
    expect: []
  - name: a deleted function pays for no new one elsewhere in its file
    rule: {"FORBID_CALL": "eval"}
    before: {"a.py": "def run(text):\n    code = text.strip()\n    return eval(code)\n\n\ndef keep():\n    return 1\n\n\ndef more():\n    return 2\n"}
    after: {"a.py": "def keep():\n    return 1\n\n\ndef more():\n    return 2\n\n\ndef total(rows, sep):\n    if not rows:\n        raise ValueError\n    n = eval('+'.join(map(str, rows)))\n    log(n)\n"}
    expect: ["a.py:12"]
  - name: a part of the imported module is split off, and something new is imported too
    rule: {FORBID_DEPENDENCY: {value: app.services, include_paths: [app/infra/**]}}
    before: {app/services/conf.py: "LIMIT = 1\nSIZE = 2\n", app/infra/a.py: "from app.services.conf import LIMIT, SIZE\n"}
    after:
      app/services/conf.py: "LIMIT = 1\n"
      app/services/sizes.py: "SIZE = 2\n"
      app/services/mail.py: "def send(): ...\n"
      app/infra/a.py: "from app.services.conf import LIMIT\nfrom app.services.sizes import SIZE\nfrom app.services.mail import send\n"
    expect: ["app/infra/a.py:3"]
