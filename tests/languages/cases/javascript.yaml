- name: paths inherited through extends, with comments
  forbid: src/infra
  files:
    config/base.json: "// shared\n{\"compilerOptions\": {/* here */ \"paths\": {\"@/*\": [\"../missing/*\", \"../src/*\"],},},}"
    tsconfig.json: '{"extends": ["@tsconfig/strictest", "./config/base"]}'
    src/infra/db/index.ts: ""
    src/ports.ts: ""
  writes: {src/a.ts: "import '@/infra/db'\nimport '@/ports'\n"}
  finds: ["src/a.ts:1"]
- name: the referenced project that covers the file
  forbid: src/infra
  files:
    tsconfig.json: '{"files": [], "references": [{"path": "./tsconfig.node.json"}, {"path": "./tsconfig.app.json"}]}'
    tsconfig.node.json: '{"include": ["tools"], "compilerOptions": {"paths": {"@/*": ["./tools/*"]}}}'
    tsconfig.app.json: '{"include": ["src/**/*"], "compilerOptions": {"paths": {"@/*": ["./src/*"]}}}'
    src/infra/db.ts: ""
    tools/infra/db.ts: ""
  writes: {src/a.ts: "import '@/infra/db'\n", tools/a.ts: "import '@/infra/db'\n"}
  finds: ["src/a.ts:1"]
- name: each package has its own alias
  forbid: apps/api/src/db
  files:
    packages/config/package.json: '{"name": "@acme/config"}'
    packages/config/app.json: '{"compilerOptions": {"paths": {"~/*": ["${configDir}/src/*"]}}}'
    pnpm-workspace.yaml: "packages:\n  - 'apps/*'\n  - packages/**\n"
    apps/api/tsconfig.json: '{"extends": "@acme/config/app.json"}'
    apps/web/tsconfig.json: '{"extends": "@acme/config/app.json"}'
    apps/api/src/db.ts: ""
    apps/web/src/db.ts: ""
  writes: {apps/api/src/a.ts: "import '~/db'\n", apps/web/src/a.ts: "import '~/db'\n"}
  finds: ["apps/api/src/a.ts:1"]
- name: the longest pattern wins, in jsconfig
  forbid: legacy
  files:
    jsconfig.json: '{"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["src/*"], "@/old/*": ["legacy/*"]}}}'
    legacy/a.js: ""
    src/old/a.js: ""
  writes: {src/b.js: "import '@/old/a'\nimport './old/a'\n"}
  finds: ["src/b.js:1"]
- name: a configuration that extends itself
  forbid: src/infra
  files: {tsconfig.json: '{"extends": "./tsconfig.json", "compilerOptions": {"baseUrl": "src"}}', src/infra/db.ts: ""}
  writes: {src/a.ts: "import 'infra/db'\nimport 'react'\n"}
  finds: ["src/a.ts:1"]
- name: settings of the wrong shape
  forbid: src/infra
  files:
    tsconfig.json: '{"extends": 1, "references": [2, {}], "include": {}, "compilerOptions": {"paths": {"x": 3}, "baseUrl": []}}'
    package.json: '{"name": 4, "workspaces": {"packages": [5]}, "imports": [], "exports": 6, "dependencies": {"x": 7}}'
    src/infra/db.ts: ""
  writes: {src/a.ts: "import './infra/db'\nimport 'x'\n"}
  finds: ["src/a.ts:1"]
- name: the alias is added in the same change
  forbid: src/infra
  files: {src/infra/db.ts: "", tsconfig.json: "{}"}
  writes: {tsconfig.json: '{"compilerOptions": {"paths": {"db": ["./src/infra/db.ts"]}}}', src/a.ts: "import 'db'\n"}
  finds: ["src/a.ts:1"]
- name: an alias that only the bundler knows is unevaluated, and other findings stay
  forbid: src/infra
  files: {src/infra/db.ts: "", vite.config.ts: "export default {}\n"}
  writes: {src/a.ts: "import '@/infra/db'\nimport './infra/db'\n", src/b.ts: "import '@infra/db'\n", src/c.ts: "import '@scope/pkg'\n"}
  finds: ["src/a.ts:2"]
  unread: [src/a.ts, src/b.ts]
- name: a broken tsconfig leaves bare names unevaluated
  forbid: src/infra
  files: {src/infra/db.ts: "", tsconfig.json: '{"compilerOptions": {', package.json: '{"dependencies": {"react": "19"}}'}
  writes: {src/a.ts: "import 'database'\n", src/b.ts: "import 'react'\n"}
  finds: []
  unread: [src/a.ts]
- {name: an unresolved import does not concern a ban on a package, forbid: moment, writes: {a.ts: "import '@/moment'\nimport './moment'\n"}, finds: []}
- name: generated code can be excepted
  forbid: {value: src/infra, except: [src/generated]}
  files: {src/infra/db.ts: ""}
  writes: {src/a.ts: "import './generated/api'\n"}
  finds: []
- name: exports lead to the build, which stands for its source
  forbid: packages/db/source/client.ts
  files:
    package.json: '{"workspaces": {"packages": ["packages/*", "!packages/old"]}}'
    packages/db/package.json: '{"name": "db", "exports": {".": "./out/index.js", "./*": {"require": "./x/*.cjs", "import": "./out/*.js"}}}'
    packages/db/tsconfig.json: '{"compilerOptions": {"rootDir": "source", "outDir": "out"}}'
    packages/db/source/index.ts: ""
    packages/db/source/client.ts: ""
    packages/db/out/client.js: ""
  writes: {packages/web/a.ts: "import 'db'\nimport 'db/client'\n"}
  finds: ["packages/web/a.ts:2"]
- name: a package's name covers a relative path into it, but not its own imports
  forbid: "@acme/server"
  files: {package.json: '{"workspaces": ["packages/*"]}', packages/api/package.json: '{"name": "@acme/server"}', packages/api/db.ts: ""}
  writes: {packages/web/a.ts: "import '../api/db'\n", packages/api/b.ts: "import './db'\n"}
  finds: ["packages/web/a.ts:1"]
- name: a dependency by path
  forbid: libs/money
  files: {app/package.json: '{"dependencies": {"cash": "file:../libs/money"}}', libs/money/package.json: '{"main": "m.js"}', libs/money/m.js: ""}
  writes: {app/a.js: "require('cash')\n"}
  finds: ["app/a.js:1"]
- name: a package under another name
  forbid: lodash
  files:
    package.json: '{"dependencies": {"under": "npm:lodash@3"}, "imports": {"#fp": {"node": "lodash/fp"}}}'
    tsconfig.json: '{"compilerOptions": {"paths": {"dash": ["./node_modules/lodash"]}}}'
  writes: {a.ts: "import 'under'\n", b.ts: "import '#fp'\n", c.ts: "import 'dash'\n", d.ts: "import './node_modules/lodash/get'\n"}
  finds: ["a.ts:1", "b.ts:1", "c.ts:1", "d.ts:1"]
- name: a rule may use an alias as its name
  forbid: "@/infra"
  files: {tsconfig.json: '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}', src/infra/db.ts: ""}
  writes: {src/a.ts: "import '@/infra/db'\n", src/b.ts: "import './infra/db.js'\n"}
  finds: ["src/a.ts:1", "src/b.ts:1"]
- name: respelling an import is no new debt
  forbid: src/infra
  files: {tsconfig.json: '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}', src/infra/index.ts: "", src/a.ts: "import { a } from './infra/index.js'\n"}
  writes: {src/a.ts: "import { a } from '@/infra'\n"}
  finds: []
- {name: a wrapper named as the package, forbid: axios, files: {axios.ts: ""}, writes: {a.ts: "import './axios'\nimport 'axios-retry'\n"}, finds: []}
- {name: a dot is part of a package's name, forbid: [lodash, chart.js], writes: {a.js: "import 'lodash.get'\nimport 'chart'\nimport 'chart.js/auto'\n"}, finds: ["a.js:3"]}
- {name: registries in a specifier, forbid: "@std/path", writes: {a.ts: "import 'jsr:@std/path@^1/join'\nimport 'npm:/@std/path'\n"}, finds: ["a.ts:1", "a.ts:2"]}
- name: the aliases of SvelteKit and Nuxt
  forbid: "**/server"
  files: {kit/package.json: "{}", kit/src/lib/server/db.ts: "", nuxt/nuxt.config.ts: "", nuxt/server/db.ts: "", nuxt/app/b.ts: ""}
  writes: {kit/src/A.svelte: "<script>import '$lib/server/db'; import '$app/stores'</script>", nuxt/app/a.ts: "import '~~/server/db'\nimport '~/b'\n"}
  finds: ["kit/src/A.svelte:1", "nuxt/app/a.ts:1"]

- name: forms that the grammar misparses
  forbid: x
  writes:
    a.ts: "export * from 'x' with { type: 'json' }\nexport { a } from 'x/a' assert { type: 'json' }\nimport defer * as n from 'x/b'\nexport type * as t from 'x/c'\nexport import r = require('x/d')\n"
    b.js: "// @flow\nimport type { A } from 'x'\nimport typeof B from 'x/b'\nconst f = (a: number): void => {}\nimport c from 'x/c'\n"
  finds: ["a.ts:1", "a.ts:2", "a.ts:3", "a.ts:4", "a.ts:5", "b.js:2", "b.js:3", "b.js:5"]
- name: types in every position
  forbid: {value: x, type_imports: allow}
  writes:
    a.ts: "let a = b as import('x').A\nclass C<T extends import('x').B<1>> {}\nlet d: import('x').D[]\nimport type E = require('x')\ndeclare module 'm' { import { F } from 'x' }\nimport type from 'x'\nconst g = (await import('x/g')) as G\n"
    b.d.ts: "import { A } from 'x'\n"
    c.js: "/** @type {import('x').A} */\nimport type { B } from 'x'\n"
  finds: ["a.ts:6", "a.ts:7"]
- name: lazy imports
  forbid: {value: x, lazy_imports: allow}
  writes: {a.js: "import('x')\nconst f = () => require('x')\nclass A { m() { require('x') } }\nif (a) require('x')\n"}
  finds: ["a.js:4"]
- {name: look-alikes, forbid: x, writes: {a.tsx: "a.require('x')\nArray.from('x')\nconst s = `\nimport a from 'x'\n`\nconst e = <p>import a from 'x'</p>\nrequire()\n"}, finds: []}
- name: a syntax error that may hide an import
  forbid: x
  writes: {a.ts: "import 'x'\nimport { a, b from 'x/a'\n", b.ts: "import 'x'\n// import a from 'x'\nfunction (\n"}
  finds: ["a.ts:1", "b.ts:1"]
  unread: [a.ts]
- name: components
  forbid: x
  writes:
    A.vue: "<template>\n  <p>é import a from 'x'</p>\n</template>\n<!-- <script>import 'x'</script> -->\n<script setup lang=\"ts\" generic=\"T extends A<B>\">\nimport a from 'x'\n</script>\n<script lang=\"tsx\">\nconst e = <p/>\nimport 'x/b'\n</script>\n"
    B.svelte: "<script type=\"application/ld+json\">import 'x'</script>\n<script module>import 'x'</script>\n"
    C.astro: "---\nimport 'x'\n---\n<p>---</p>\n<script>\n  import 'x/b'\n</script>\n"
  finds: ["A.vue:6", "A.vue:10", "B.svelte:2", "C.astro:2", "C.astro:6"]
- {name: comments in a component, text: {value: todo, ignore_comments: true}, writes: {A.vue: "<!-- todo -->\n<script>\n// todo\ntodo()\n</script>\n"}, finds: ["A.vue:4"]}
- name: a call through an alias
  call: src/db.query
  files: {tsconfig.json: '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}', src/db/index.ts: ""}
  writes: {src/a.ts: "import { query as q } from '@/db'\nq()\n", src/B.vue: "<script>\nconst db = require('./db')\ndb?.query()\n</script>"}
  finds: ["src/a.ts:2", "src/B.vue:3"]
- {name: a call of a module that is loaded in a function, call: fs.rm, writes: {a.js: "function a() { const f = require('fs'); f.rm() }\nfunction b(f) { f.rm() }\nrequire('node:fs').rm()\n"}, finds: ["a.js:1", "a.js:3"]}
- name: a package's import may be split, but another package of the scope is new
  forbid: [lodash, "@mui/*"]
  files: {a.js: "import { a, b } from 'lodash'\n", b.js: "import a from '@mui/lab'\n"}
  writes: {a.js: "import a from 'lodash/a'\nimport b from 'lodash/b'\n", b.js: "import a from '@mui/joy'\n"}
  finds: ["b.js:1"]
- name: a component's script in another file, and an import that its template awaits
  forbid: infra
  files: {infra/db.ts: ""}
  writes:
    A.vue: "<script\n  lang='ts' src='./infra/db.ts'></script>\n<script setup>\nimport b from 'b'\n</script>\n"
    B.svelte: "<p>import('./infra/db')</p>\n{#await import('./infra/db') then db}{/await}\n"
    C.vue: "<!-- <script src='./infra/db.ts'></script> -->\n<script src='/infra/db.ts'></script>\n"
  finds: ["A.vue:1", "B.svelte:2"]
  unread: [B.svelte]
- name: a syntax error before an import that is spread over lines
  forbid: zod
  writes: {a.ts: "const s = `abc ${ {\nfunction ( {\nimport z from\n 'zod'\n"}
  finds: []
  unread: [a.ts]
- name: the types that are generated for a route
  forbid: src/server
  files: {src/server/db.ts: ""}
  writes: {src/routes/+page.ts: "import type { PageLoad } from './$types'\n", app/home.tsx: "import type { Route } from './+types/home'\n"}
  finds: []
- {name: a package from a CDN, forbid: lodash, writes: {a.ts: "import a from 'https://esm.sh/lodash@4.17.21'\nimport b from 'https://esm.sh/lodash-es'\n"}, finds: ["a.ts:1"]}
- name: Vite's import by a pattern
  forbid: src/infra
  files: {src/infra/db.ts: ""}
  writes: {src/a.ts: "const all = import.meta.glob('./infra/*.ts')\n", src/b.ts: "const pages = import.meta.glob('./pages/*.md')\n// import.meta.glob('./*.ts')\n"}
  finds: []
  unread: [src/a.ts]
