- name: TypeScript calls with type arguments, after any operator
  call: axios.get
  writes:
    a.ts: |
      import axios, { get as load } from 'axios'
      await axios.get<User[]>('/a')
      const b = (await axios.get<{ a: 1; f: () => void }>('/a')).data
      if (!axios.get<Map<A, B>>('/a')) {}
      const n = 1 + axios.get<A | "b">('/a')
      void load<User>('/a')
      await axios
        .get<User>('/a').then(f)
      axios.get<typeof import('./m')>('./m')
      axios.get<Row>`select`
      axios?.get?.<User>('/a')
    b.tsx: "const A = () => <p>{await axios.get<U>('/a')}</p>\n"
  finds: ["a.ts:2", "a.ts:3", "a.ts:4", "a.ts:5", "a.ts:6", "a.ts:7", "a.ts:9", "a.ts:10", "a.ts:11", "b.tsx:1"]
- name: declarations, comparisons and text are no typed calls
  call: get
  writes:
    a.ts: |
      interface A { get<T>(a: T): T }
      class B { get<T>(a: T) {} }
      if (get<a && b>(c)) {}
      const s = 'get<T>(a)' // get<T>(a)
      other.get<T>(a)
    b.ts: "function get<T>(a: T) {}\nawait get<A>(1)\n"
  finds: []
- name: casts and other ways to reach a name
  call: console.log
  writes:
    a.ts: |
      (console as any).log(1);
      (<any>console).log(1);
      (console.log as Logger)(1);
      console!.log!(1);
      (globalThis as unknown as W).console.log(1);
      console['log'](1);
      (0, console.log)(1);
      console.log.apply(console, a);
      const c = console satisfies Console;
      c.log(1);
      (other as Console).log(1);
      console[log](1);
  finds: ["a.ts:1", "a.ts:2", "a.ts:3", "a.ts:4", "a.ts:5", "a.ts:6", "a.ts:7", "a.ts:8", "a.ts:10"]
- {name: a call on an awaited import, call: fs.rm, writes: {a.js: "(await import('node:fs')).rm(a)\n"}, finds: ["a.js:1"]}
- name: a call is old with or without its await
  call: axios.get
  files: {a.ts: "async function f() {\n  return await axios.get<User>('/a')\n}\n"}
  writes: {a.ts: "async function f() {\n  return axios.get<User>('/a')\n}\n"}
  finds: []
- name: type arguments in the other languages
  call: store.load
  writes:
    a.kt: "fun f() {\n  store.load<User>(1)\n  store.load<List<User>> { }\n  val a = 1 + store.load<A>()\n  other.load<A>(1)\n}\n"
    a.swift: "func f() {\n  store.load<User>(1)\n  let a = 1 + 2 * store.load(1)\n  if !store.load(1) {}\n  a().store.load(1)\n}\n"
    a.go: "package a\nimport \"x/store\"\nfunc f() {\n\tstore.load[User](1)\n\tstore.load[A, B](1, 2)\n\tstore.load[a.B](1, 2)\n}\n"
    a.py: "import store\nstore.load[User](1)\n"
    a.cs: "class A { void F() {\n  store.load<List<User>>(1);\n  store?.load<User>(1);\n} }\n"
    a.java: "class A { void f() {\n  store.<User>load(1);\n} }\n"
    a.cpp: "void f() {\n  store::load<std::pair<A, B>>(1);\n}\n"
    a.rs: "fn f() {\n  store::load::<(u8, u8), fn() -> u8>(1);\n}\n"
  finds: ["a.kt:2", "a.kt:3", "a.kt:4", "a.swift:2", "a.swift:3", "a.swift:4", "a.go:4", "a.go:5", "a.go:6", "a.py:2", "a.cs:2", "a.cs:3", "a.java:2", "a.cpp:2", "a.rs:2"]
- name: a type is no call
  call: Box
  writes:
    a.kt: "fun f(): Box<A> {\n  return Box<A>(1)\n}\n"
    a.swift: "func f() -> Box<A> {\n  return Box<A>(1)\n}\nenum E { case Box(Int) }\n"
    a.ts: "function f(): Box<A> {\n  return new Box<A>(1)\n}\nclass C extends Box<A> {}\n"
    a.cs: "class A { Box F() {\n  Box b = new();\n} }\n"
  finds: ["a.kt:2", "a.swift:2", "a.ts:2", "a.cs:2"]
- {name: a call that is safe against null, call: $db->query, writes: {a.php: "<?php\n$db?->query(1);\n"}, finds: ["a.php:2"]}
- name: calls in Rust's macros
  call: [std::mem::transmute, self.db.query]
  writes:
    a.rs: |
      use std::mem;
      fn f() {
          assert!(unsafe { mem::transmute::<u8, Vec<i8>>(1) } > 0);
          println!("{}", self.db.query(1));
          println!("mem::transmute(1) {}", other.query(1));
          assert!(mem::transmute!= a);
      }
  finds: ["a.rs:3", "a.rs:4"]
- name: a list, and a star for a segment or a part of one
  call: [requests.get, subprocess.*, os.exec*]
  writes:
    a.py: |
      import os, requests, subprocess as sp
      from subprocess import run as go
      requests.get(a)
      sp.check_call(a)
      go(a)
      os.execv(a)
      requests.post(a), os.getcwd(), sp.PIPE, sp.os.getcwd()
  finds: ["a.py:3", "a.py:4", "a.py:5", "a.py:6"]
- name: a first star is any receiver
  call: ["*.objects.raw", "*.unwrap"]
  writes:
    a.py: "from app.models import User\nUser.objects.raw(a)\ndef f(model):\n    model.objects.raw(a)\nraw(a), objects.raw(a), User.raw(a)\n"
    a.rs: "fn f() {\n  g(1).unwrap();\n  dbg!(g(1).unwrap());\n  unwrap(a);\n}\n"
  finds: ["a.py:2", "a.py:4", "a.rs:2", "a.rs:3"]
- {name: a star below a namespace that needs no import, call: window.*, writes: {a.js: "window.alert(1)\nown(1)\n"}, finds: ["a.js:1"]}
- name: another function under one star is new
  call: subprocess.*
  files: {a.py: "import subprocess\nsubprocess.run(a)\n"}
  writes: {a.py: "import subprocess\nsubprocess.run(a)\nsubprocess.call(a)\n"}
  finds: ["a.py:3"]
- {name: a typed template is one call, call: styled.div, writes: {a.tsx: "const A = styled.div<{ a: boolean }>`\n color: red;\n`\n"}, finds: ["a.tsx:1"]}
- name: Python's star before a call
  call: glob.glob
  writes: {a.py: "import glob\na = [*glob.glob('a')]\nb = {*glob.glob('a')}\nc = 1, *glob.glob('a')\nd = [*other.glob('a')]\n", b.py: "from glob import glob\na = [*glob('a')]\n"}
  finds: ["a.py:2", "a.py:3", "a.py:4", "b.py:2"]
- {name: an attribute of Python's type is set, call: type, writes: {a.py: "type(a).b = 1\ntype Pair = tuple[int, int]\n"}, finds: ["a.py:1"]}
- name: Go's standard function, and not its replacement
  call: [log.Printf, errors.New, errors.Wrap]
  files: {go.mod: "module shop\n", internal/log/log.go: "package log\n"}
  writes:
    a.go: "package a\nimport (\n\"shop/internal/log\"\n\"github.com/pkg/errors\"\n)\nfunc f() {\nlog.Printf(a)\nerrors.New(a)\nerrors.Wrap(a)\n}\n"
    b.go: "package a\nimport \"log\"\nfunc g() { log.Printf(a) }\n"
  finds: ["a.go:9", "b.go:3"]
- name: Go's new of a value
  call: time.Now
  writes: {a.go: "package a\nimport \"time\"\nvar a = new(time.Now())\nvar b = new(func(int))\nvar c = T{A: new(1), B: new(struct{}), C: new(time.Now())}\n"}
  finds: ["a.go:3", "a.go:5"]
- name: Kotlin's guards and context parameters
  call: println
  writes: {a.kt: "context(log: Logger)\nfun f(x: Any) {\n  when (x) {\n    is String if x.isEmpty() -> println(x)\n    A.B if println(x) -> {}\n  }\n  return if (x) g { y -> y } else println(1)\n}\n"}
  finds: ["a.kt:4", "a.kt:5", "a.kt:7"]
- {name: Java's import of a module, call: java.time.Instant.now, writes: {A.java: "import module java.base;\nclass A { Object a = Instant.now(); }\n"}, finds: [], unread: [A.java]}
