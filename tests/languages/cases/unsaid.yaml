- name: a type that a global using brings in
  rule: {REQUIRE_LAYERS: {value: [Shop.Infra, Shop.Domain]}}
  files: &shop
    App/App.csproj: "<Project><ItemGroup><Using Include=\"Shop.Infra.Mail\" /></ItemGroup></Project>\n"
    App/Usings.cs: "global using Shop.Infra;\nglobal using Newtonsoft.Json;\nglobal using Store = Shop.Infra.Db;\nglobal using static System.Console;\n"
    App/Infra/Db.cs: "namespace Shop.Infra;\npublic class Db {}\npublic class User {}\npublic class Clock {}\npublic class CachedAttribute {}\n"
    App/Infra/Mailer.cs: "namespace Shop.Infra.Mail;\npublic class Mailer {}\n"
    App/Domain/Clock.cs: "namespace Shop.Domain;\npublic class Clock {}\n"
    Other/Other.csproj: "<Project />\n"
  writes:
    App/Domain/A.cs: "namespace Shop.Domain;\nclass A { List<Db> all; }\n"
    App/Domain/B.cs: "namespace Shop.Domain;\nclass B : Base { void F() { Mailer.Send(); } }\n"
    App/Domain/C.cs: "namespace Shop.Domain;\nclass C { Store F() => null; }\n"
    App/Domain/D.cs: "namespace Shop.Domain;\n[Cached] class D {}\n"
    App/Domain/E.cs: "namespace Shop.Domain;\nclass E : Base { Clock c; object F() => new X { Db = User.Identity }; }\n"
    Other/F.cs: "namespace Shop.Domain;\nclass F { Db db; }\n"
  finds: ["App/Domain/A.cs:2", "App/Domain/B.cs:2", "App/Domain/C.cs:2", "App/Domain/D.cs:2"]
- name: the same under a ban
  forbid: {value: Shop.Infra, include_paths: [App/Domain/**]}
  files: *shop
  writes: {App/Domain/A.cs: "namespace Own;\nclass A { Db db; }\n", App/Domain/B.cs: "namespace Own;\nclass B { Other db; }\n"}
  finds: ["App/Domain/A.cs:2"]
- name: a using that becomes global is old debt
  forbid: {value: Shop.Infra, include_paths: [App/Domain/**]}
  files: {<<: *shop, App/Domain/A.cs: "using Shop.Infra;\nnamespace Own;\nclass A { Db db; User user; }\n"}
  writes: {App/Domain/A.cs: "namespace Own;\nclass A { Db db; User user; }\n"}
  finds: []
- name: a global using of an outside package hides its uses
  forbid: {value: Newtonsoft.Json, include_paths: [App/Domain/**, Other/**]}
  files: *shop
  writes: {App/Domain/A.cs: "class A { JsonReader r; }\n", Other/B.cs: "class B { JsonReader r; }\n"}
  finds: []
  unread: [App/Domain/A.cs]
- name: calls through a global using
  call: [Newtonsoft.Json.JsonConvert.SerializeObject, System.Console.WriteLine]
  files: *shop
  writes: {App/A.cs: &calls "class A { void F() {\n  JsonConvert.SerializeObject(a);\n  WriteLine(a);\n} }\n", Other/B.cs: *calls}
  finds: ["App/A.cs:2", "App/A.cs:3"]
- name: a class of a namespace that every file sees
  forbid: [System.Net.Http.HttpClient, java.lang.Thread]
  writes: {A.cs: "class A {\n  HttpClient c;\n}\n", A.java: "class A {\n  Thread t;\n}\n", B.java: "import own.Thread;\nclass B { Thread t; }\n"}
  finds: ["A.cs:2", "A.java:2"]
- name: a class of the file's own package
  forbid: [shop.OldDao, Shop\OldDao]
  files: {shop/OldDao.java: "package shop;\nclass OldDao {}\n", src/OldDao.php: "<?php\nnamespace Shop;\nclass OldDao {}\n"}
  writes:
    shop/A.java: "package shop;\nclass A { OldDao dao; }\n"
    shop/B.kt: "package shop\nval dao = OldDao()\n"
    shop/C.java: "package shop;\nclass C { other.OldDao dao; }\n"
    shop/inner/D.java: "package shop.inner;\nclass D { OldDao dao; }\n"
    src/E.php: "<?php\nnamespace Shop;\nnew OldDao();\n"
  finds: ["shop/A.java:2", "shop/B.kt:2", "src/E.php:3"]
- name: a forbidden package's classes may use one another
  forbid: shop.old
  files: {old/A.java: "package shop.old;\nclass A {}\n"}
  writes: {old/B.java: "package shop.old;\nclass B { A a; }\n"}
  finds: []
- name: a use within one Swift module
  rule: {REQUIRE_LAYERS: {value: [App/Views, App/Models]}}
  files: {App/Views/Cart.swift: "public struct CartView {\n  struct Row {}\n}\n"}
  writes: {App/Models/A.swift: "struct A {\n  let view = CartView()\n}\n", App/Models/B.swift: "struct B { let row: Row }\n"}
  finds: ["App/Models/A.swift:2"]
- name: a project reference
  rule: {REQUIRE_INDEPENDENCE: {value: Modules/*}}
  files: &modules {Modules/B/Shop.B.csproj: "<Project />\n", Shared/Shared.csproj: "<Project />\n"}
  writes: &reference
    Modules/A/Shop.A.csproj: |
      <Project><ItemGroup>
        <!-- <ProjectReference Include="..\B\Shop.B.csproj" /> -->
        <ProjectReference Include="..\..\Shared\Shared.csproj" />
        <ProjectReference Include="..\B\Shop.B.csproj" />
      </ItemGroup></Project>
  finds: ["Modules/A/Shop.A.csproj:4"]
- {name: a reference between layers that are namespaces, rule: {REQUIRE_LAYERS: {value: [Shop.B, Shop.A]}}, files: *modules, writes: *reference, finds: ["Modules/A/Shop.A.csproj:4"]}
- {name: a reference to a forbidden folder, forbid: Modules/B, files: *modules, writes: *reference, finds: ["Modules/A/Shop.A.csproj:4"]}
- {name: a reference is found once, forbid: Shop.B, files: *modules, writes: *reference, finds: ["Modules/A/Shop.A.csproj:4"]}
- {name: a reference is the way to an excepted folder, rule: {REQUIRE_INDEPENDENCE: {value: Modules/*, except: [Modules/*/Public]}}, files: *modules, writes: *reference, finds: []}
- {name: or to an excepted namespace, rule: {REQUIRE_INDEPENDENCE: {value: Modules/*, except: [Shop.*.Public]}}, files: *modules, writes: *reference, finds: []}
- name: an excepted member is reached through its module
  forbid: {value: [django.db.models.signals, os], except: [django.db.models.signals.post_migrate, os.Getenv]}
  writes:
    a.py: "from django.db.models import signals\nsignals.post_migrate.connect(f)  # signals\n"
    b.py: "from django.db.models import signals\nsignals.post_migrate.connect(f)\nsignals.pre_save.connect(f)\n"
    c.py: "from django.db.models import signals\nsignals.post_migrate.connect(f)\nuse(signals)\n"
    d.py: "from django.db.models import signals\n"
    e.py: "import django.db.models.signals as s\ns.post_migrate.connect(f)\n"
    a.go: "package a\nimport \"os\"\nvar a = os.Getenv(\"A\")\n"
  finds: ["b.py:3", "c.py:1", "d.py:1"]
- name: an import whose name is computed
  rule: {REQUIRE_LAYERS: {value: [app/web, app/db]}}
  writes:
    app/db/a.py: "from importlib import import_module\nimport_module(f'app.{name}')\n"
    app/db/a.js: "await import(`../${name}.js`)\n"
    app/db/a.rb: "require File.join(a, b)\n"
    app/db/a.php: "<?php require $path;\n"
    app/db/b.js: "await import(`./locales/${name}.json`)\n"
  finds: []
  unread: [app/db/a.py, app/db/a.js, app/db/a.rb, app/db/a.php]
- name: a computed name matters to a ban only where the file spells the package
  forbid: requests
  writes: {a.py: "name = 'requests'\n__import__(name)\n", b.py: "__import__(name)\n"}
  finds: []
  unread: [a.py]
- name: an import from a folder that the file adds to sys.path
  rule: {REQUIRE_LAYERS: {value: [tools/web, tools/db]}}
  files: {tools/web/views.py: ""}
  writes: {tools/db/a.py: "import sys\nsys.path.insert(0, '../web')\nimport views\n", tools/db/b.py: "import sys\nsys.path.append('x')\nimport requests\n"}
  finds: []
  unread: [tools/db/a.py]
- name: what a notebook installs
  forbid: requests
  writes:
    a.ipynb: |
      {"cells": [
       {"cell_type": "markdown", "source": ["%pip install requests"]},
       {"cell_type": "code", "source": ["%pip install -q flask 'requests>=2'"]},
       {"cell_type": "code", "source": ["x = 1\n", "!cd a && pip3 install requests"]},
       {"cell_type": "code", "source": ["!{sys.executable} -m pip install requests"]},
       {"cell_type": "code", "source": ["%conda install -y requests"]},
       {"cell_type": "code", "source": ["%%bash\n", "set -e\n", "uv pip install requests"]},
       {"cell_type": "code", "source": ["pip install requests"]},
       {"cell_type": "code", "source": ["# %pip install requests\n", "%pip uninstall requests\n", "!echo pip install requests"]}
      ]}
  finds: ["a.ipynb:3", "a.ipynb:4", "a.ipynb:5", "a.ipynb:6", "a.ipynb:7", "a.ipynb:8"]
- name: what a Dockerfile or a script installs
  forbid: requests
  writes:
    Dockerfile.prod: "FROM python\n# RUN pip install requests\nRUN --mount=type=cache true && \\\n    pip install flask \\\n    requests\nRUN <<EOF\npip install requests\nEOF\n"
    setup.sh: "cat <<E\npip install requests\nE\nsudo -H pip install requests\n"
  finds: ["Dockerfile.prod:5", "Dockerfile.prod:7", "setup.sh:4"]
- {name: an allow-list leaves a script's tools alone, forbid: "*", writes: {a.sh: "pip install twine\n"}, finds: []}
- name: an included requirements file anywhere
  forbid: requests
  files: {api/requirements.txt: "-r ../tools/pins/http.txt\n", tools/pins/http.txt: "flask\n"}
  writes: {tools/pins/http.txt: "flask\nrequests\n", tools/pins/notes.txt: "requests\n"}
  finds: ["tools/pins/http.txt:2"]
- name: a name goes on after a call or an index
  forbid: [Billing, scipy.stats, org.joda, System.Data]
  files: {app/models/billing.rb: ""}
  writes:
    app/models/a.rb: "Billing::KINDS[:paid]::LABEL\n"
    app/models/b.rb: "Billing.current::LABEL\n"
    app/models/c.rb: "Other.find(Billing)::LABEL\n"
    app/models/d.rb: "other.kind::Billing\nOther::Billing\n"
    a.py: "import scipy\nscipy.stats.norm(0).pdf\n"
    A.java: "class A { int a = org.joda.Zones.ALL[0].offset; }\n"
    A.kt: "val a = org.joda.Zones.ALL[0].offset\n"
    A.cs: "class A { int a = System.Data.Kinds.All[0].Size; }\n"
  finds: ["app/models/a.rb:1", "app/models/b.rb:1", "app/models/c.rb:1", "a.py:2", "A.java:1", "A.kt:1", "A.cs:1"]
- name: what a Python script asks for
  forbid: requests
  writes: {a.py: "# /// script\n# requires-python = \">=3.11\"\n# dependencies = [\n#   \"rich[jupyter]\",\n#   \"requests<3\",\n# ]\n# ///\n", b.py: "# dependencies = [\"requests\"]\n"}
  finds: ["a.py:5"]
- name: a manifest's entry for another member
  rule: {REQUIRE_INDEPENDENCE: {value: parts/*}}
  files: &members
    parts/b/Cargo.toml: "[package]\nname = \"b\"\n"
    parts/b/package.json: '{"name": "@shop/b"}'
    parts/b/pyproject.toml: "[project]\nname = \"shop-b\"\n"
    parts/b/build.gradle: ""
    parts/b/pom.xml: "<project><parent><artifactId>shop</artifactId></parent><artifactId>b</artifactId></project>"
    shared/Cargo.toml: "[package]\nname = \"shared\"\n"
  writes: &entries
    parts/a/Cargo.toml: "[dependencies]\nshared = { path = \"../../shared\" }\nb = { path = \"../b\" }\n"
    parts/a/package.json: '{"dependencies": {"@shop/b": "workspace:*"}}'
    parts/a/pyproject.toml: "[project]\ndependencies = [\"shop-b\"]\n[tool.uv.sources]\nshop-b = { workspace = true }\n"
    parts/a/build.gradle: "dependencies { implementation project(':parts:b') }\n"
    parts/a/pom.xml: "<project><groupId>shop</groupId><artifactId>a</artifactId><dependencies>\n<dependency><groupId>shop</groupId><artifactId>b</artifactId></dependency>\n</dependencies></project>"
    parts/c/package.json: '{"devDependencies": {"@shop/b": "workspace:*"}}'
    parts/c/Cargo.toml: "[dependencies]\nb = \"1\"\n"
  finds: ["parts/a/Cargo.toml:3", "parts/a/package.json:1", "parts/a/pyproject.toml:2", "parts/a/build.gradle:1", "parts/a/pom.xml:2"]
- {name: an entry may be there for an exception, rule: {REQUIRE_INDEPENDENCE: {value: parts/*, except: [parts/*/public]}}, files: *members, writes: *entries, finds: []}
- {name: an entry that was there is old debt, rule: {REQUIRE_INDEPENDENCE: {value: parts/*}}, files: {<<: *members, parts/a/package.json: '{"dependencies": {"@shop/b": "workspace:*"}}'}, writes: {parts/a/package.json: '{"dependencies": {"a": "1", "@shop/b": "workspace:^"}}'}, finds: []}
- name: what loads a module under another name
  forbid: moment
  writes:
    a.js: "jest.requireActual('moment')\njest.mock('moment')\n"
    b.ts: "const real = vi.importActual<Real>('moment')\n"
    c.mjs: "const load = createRequire(import.meta.url)\nconst a = 1\nconst b = load('moment')\nunload('moment')\n"
  finds: ["a.js:1", "b.ts:1", "c.mjs:3"]
- name: what Nuxt imports by itself
  rule: {REQUIRE_LAYERS: {value: [components, composables, utils]}}
  files: &nuxt
    nuxt.config.ts: "export default {}\n"
    composables/cart.ts: "export const useCart = () => 1\n"
    components/shop/Price.vue: "<template><b /></template>\n"
  writes: {utils/a.ts: "useCart()\n", utils/b.ts: "other.useCart()\n", components/A.vue: "<script setup>useCart()</script>\n"}
  finds: []
  unread: [utils/a.ts]
- name: a component that Nuxt imports by itself
  forbid: components/shop
  files: *nuxt
  writes: {pages/a.vue: "<template><shop-price /></template>\n", pages/b.vue: "<template><p>Price</p></template>\n"}
  finds: []
  unread: [pages/a.vue]
- name: code in a file that is known by its name
  forbid: httparty
  writes: {Brewfile: "require 'httparty'\n", Jenkinsfile: "import httparty\n"}
  finds: ["Brewfile:1"]
  unread: [Jenkinsfile]
