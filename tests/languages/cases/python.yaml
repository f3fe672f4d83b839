- name: a path names a module under a source root
  forbid: src/app/infra
  files: {src/app/__init__.py: "", src/app/infra/__init__.py: "", src/app/infra/db.py: "", src/app/ports.py: ""}
  writes: {tests/a.py: "from app import infra, ports\nimport app.infra.db\nimport app.ports\n", tests/b.py: "import app\napp.infra.db.connect()\n"}
  finds: ["tests/a.py:1", "tests/a.py:2", "tests/b.py:2"]
- name: roots that the project configures
  forbid: [code/shop/db, old/pkgs/crm]
  files:
    pyproject.toml: "[tool.setuptools.packages.find]\nwhere = ['code']\n"
    code/shop/db.py: ""
    old/setup.cfg: "[options]\npackage_dir =\n    =pkgs\n"
    old/pkgs/crm/__init__.py: ""
  writes: {a.py: "from shop import db\nimport crm\n"}
  finds: ["a.py:1", "a.py:2"]
- name: roots that the project configures in TOML 1.1
  forbid: code/shop/db
  files:
    pyproject.toml: "[tool.setuptools.packages]\nfind = {\n  where = ['code'],\n}\n"
    code/shop/db.py: ""
  writes: {a.py: "from shop import db\n"}
  finds: ["a.py:1"]
- name: a namespace package that two members of a workspace share
  forbid: parts/billing
  files:
    pyproject.toml: "[tool.uv.workspace]\nmembers = ['parts/*']\n"
    parts/billing/pyproject.toml: ""
    parts/billing/src/acme/billing/__init__.py: ""
    parts/orders/pyproject.toml: ""
    parts/orders/src/acme/orders/__init__.py: ""
  writes: {parts/orders/src/acme/orders/a.py: "from acme import billing\nfrom acme import orders\nimport acme.billing\n"}
  finds: ["parts/orders/src/acme/orders/a.py:1", "parts/orders/src/acme/orders/a.py:3"]
- name: relative imports with no __init__.py
  forbid: app.infra
  writes: {src/app/core/deep/a.py: "from ...infra import db\nfrom ..infra import db\n"}
  finds: ["src/app/core/deep/a.py:1"]
- name: a folder of tests that mirrors a package is not that package
  forbid: app.db
  files: {src/app/__init__.py: "", src/app/db/__init__.py: "", tests/app/db/helpers.py: ""}
  writes: {tests/app/test_a.py: "from .db import helpers\nfrom app import db\n"}
  finds: ["tests/app/test_a.py:2"]
- name: a missing module of the project's own package is unevaluated
  forbid: app/infra
  files: {app/__init__.py: ""}
  writes: {app/a.py: "import app.made\n", app/b.py: "from app import VERSION\nimport numpy\n"}
  finds: []
  unread: [app/a.py]
- name: a file or a folder named as a package does not pass for it
  forbid: {value: "*", include_paths: [tools/**]}
  files: {tools/redis/redis.conf: "", tools/helper.py: ""}
  writes: {tools/a.py: "import redis\nimport helper\nimport os.path, tomllib, distutils\nfrom __future__ import annotations\n", tools/yaml.py: "import yaml\n"}
  finds: ["tools/a.py:1", "tools/yaml.py:1"]
- {name: a package named otherwise than its module, forbid: PyYAML, writes: {a.py: "import yaml\n"}, finds: ["a.py:1"]}
- {name: an exception by its package's name, forbid: {value: "*", except: [PyYAML]}, writes: {a.py: "import yaml\nimport toml\nyaml.load\n"}, finds: ["a.py:2"]}
- name: what is reached by attribute counts once, under any alias, unless the name is shadowed
  forbid: scipy.stats
  writes:
    a.py: "import scipy as sp\nsp.stats.norm\nsp.stats.t\n"
    b.py: "import scipy\ndef f(scipy):\n    return scipy.stats\nother.scipy.stats\n"
    c.py: "import scipy.stats\nscipy.stats.norm\n"
  finds: ["a.py:2", "c.py:1"]
- {name: an attribute that becomes an import is no new debt, forbid: scipy.stats, files: {a.py: "import scipy\nscipy.stats.t\n"}, writes: {a.py: "from scipy import stats\nstats.t\n"}, finds: []}
- name: attributes of what is excepted are excepted too
  forbid: {value: app/ports, except: [app/ports/__init__.py]}
  files: {app/ports/__init__.py: "", app/ports/clock.py: ""}
  writes: {app/a.py: "import app.ports\napp.ports.Clock.now.at\n", app/b.py: "from . import ports\nports.Clock.now\nports.clock.Clock.now\n"}
  finds: ["app/b.py:3"]
- {name: an exception does not bring its parent along, forbid: {value: unittest, except: [unittest.mock]}, writes: {a.py: "import unittest.mock\nunittest.mock.patch\nunittest.main()\n"}, finds: ["a.py:3"]}
- {name: a member of a wildcard import, forbid: uuid.uuid1, writes: {a.py: "from uuid import *\nf(uuid1)\n", b.py: "from uuid import *\nuuid4()  # not uuid1\n"}, finds: ["a.py:1"]}
- name: type checking in its other forms
  forbid: {value: np, type_imports: allow}
  writes:
    a.py: "import typing as t\nif t.TYPE_CHECKING and x:\n  import np\nif not t.TYPE_CHECKING:\n  pass\nelse:\n  import np\nif t.TYPE_CHECKING or x:\n  import np\nif t.TYPE_CHECKING:\n  pass\nelse:\n  import np\n"
    a.pyi: "import np\n"
  finds: ["a.py:9", "a.py:13"]
- {name: a class's body is not lazy, forbid: {value: x, lazy_imports: allow}, writes: {a.py: "class A:\n  import x\n  async def f():\n    import x\n__import__('x')\n"}, finds: ["a.py:2"]}
- {name: the lazy keyword, forbid: x, writes: {a.py: "lazy import x\nlazy from x.a import b\n"}, finds: ["a.py:1", "a.py:2"]}
- {name: the lazy keyword is lazy, forbid: {value: x, lazy_imports: allow}, writes: {a.py: "lazy import x\nlazy from x.a import b\n"}, finds: []}
- {name: a dynamic import below a package, forbid: app.infra, writes: {a.py: "import importlib as i\ni.import_module('..infra', package='app.core')\n"}, finds: ["a.py:2"]}
- {name: a wildcard in the middle, forbid: app.*.models, writes: {a.py: "import app.cart.models.line\nimport app.models\nfrom app.user import models\n"}, finds: ["a.py:1", "a.py:3"]}
- {name: alternatives, forbid: "app.{web,cli}", writes: {a.py: "import app.web\nimport app.db\nfrom app import cli\n"}, finds: ["a.py:1", "a.py:3"]}
- name: an ignored import
  forbid: {value: app.web, ignore_imports: [app.db.seed -> app.web.forms]}
  files: {app/__init__.py: "", app/web/forms.py: "", app/web/views.py: ""}
  writes: {app/db/seed.py: "from app.web import forms\nfrom app.web import views\n", app/db/a.py: "import app.web.forms\n"}
  finds: ["app/db/seed.py:2", "app/db/a.py:1"]
- {name: a file that is both a manifest and code, forbid: requests, writes: {setup.py: "import requests\nsetup(install_requires=['requests'])\n"}, finds: ["setup.py:1", "setup.py:2"]}
- {name: a language with no reader, forbid: x, writes: {a.ex: "import Y\n", a.md: "import x\n"}, finds: [], unread: [a.ex]}

- name: a notebook's code cells
  forbid: x
  writes: &notebook
    n.ipynb: |
      {
       "cells": [
        {"cell_type": "markdown", "source": ["import x"]},
        {
         "cell_type": "code",
         "outputs": [{"text": ["import x\n", "key = \"secret\""], "source": ["import x"]}],
         "source": [
          "%matplotlib inline\n",
          "!echo it's \u00e9\n",
          "import x\n",
          "key = \"secret\""
         ]
        },
        {"cell_type": "code", "source": "%%bash\nimport x"},
        {"cell_type": "code", "source": []},
        {"cell_type": "code", "source": "%%time\nfrom x.a import b"}
       ],
       "nbformat": 4
      }
  finds: ["n.ipynb:10", "n.ipynb:16"]
- {name: text rules read a notebook's source and not its outputs, text: '^key = "secret"$', writes: *notebook, finds: ["n.ipynb:11"]}
- {name: text rules read a notebook's prose, text: "^import x$", writes: *notebook, finds: ["n.ipynb:3", "n.ipynb:10", "n.ipynb:14"]}
- name: notebooks that cannot be read
  forbid: x
  writes:
    broken.ipynb: '{"cells": [{"cell_type": "code", "source": ["import x"'
    r.ipynb: '{"cells": [{"cell_type": "code", "source": ["library(y)"]}], "metadata": {"kernelspec": {"language": "R"}}}'
  finds: []
  unread: [broken.ipynb, r.ipynb]
- name: a waiver in a notebook
  forbid: x
  writes: {n.ipynb: "{\"cells\": [{\"cell_type\": \"code\", \"source\": [\n\"import x  # mneme: allow ADR-1 the vendor needs it\\n\",\n\"import x.a\"\n]}]}"}
  finds: ["n.ipynb:3"]
- name: the file's own function comes before a wildcard's
  forbid: uuid.uuid1
  writes: {a.py: "from uuid import *\n@cache\ndef uuid1(): pass\nuuid1()\n", b.py: "from uuid import *\nuuid1()\n"}
  finds: ["b.py:1"]
- {name: a member after a star, forbid: os.environ, writes: {a.py: "import os\nnames = [*os.environ.keys()]\n"}, finds: ["a.py:2"]}
