- name: a typed call after an operator
  code: [typescript, "axios.get<$T>($$$)"]
  writes: {a.ts: "await axios.get<User>('/a')\naxios.get<User>('/a')\nconst a = 1 + !axios.get<A[]>(b)\naxios.get('/a')\n"}
  finds: ["a.ts:1", "a.ts:2", "a.ts:3"]
- name: the arguments of Rust's macros
  code: [rust, $X.unwrap()]
  writes:
    a.rs: |
      fn f() {
          println!("{}", a.unwrap());
          let v = vec![a.unwrap(); 3];
          assert!(matches!(vec![a.unwrap()], b));
          block! { let x = a.unwrap(); x }
          println!("a.unwrap() {}", a.unwrap_or(1));
      }
  finds: ["a.rs:2", "a.rs:3", "a.rs:4", "a.rs:5"]
- {name: a macro is no call of a function, code: [rust, "panic($$$)"], writes: {a.rs: "fn f() { panic!(\"a\"); }\n"}, finds: []}
- {name: a macro within a macro, code: [rust, "dbg!($$$)"], writes: {a.rs: "fn f() { assert!(dbg!(a)); }\n"}, finds: ["a.rs:1"]}
- name: the body of a macro's definition is not parsed
  code: [rust, $X.unwrap()]
  writes: {a.rs: "macro_rules! get {\n    ($a:expr) => { $a.unwrap() };\n}\n", b.rs: "macro_rules! one { () => { 1 }; }\n// unwrap\n"}
  finds: []
  unread: [a.rs]
- {name: nor is a C macro, code: [c, "system($X)"], writes: {a.c: "#define RUN(x) system(x)\n", b.h: "void f() { system(a); }\n"}, finds: ["b.h:1"], unread: [a.c]}
- name: a query sees into a macro
  rule: {FORBID_SYNTAX: {language: rust, value: (unsafe_block) @match}}
  writes: {a.rs: "fn f() {\n    assert!(unsafe { g() });\n}\n"}
  finds: ["a.rs:2"]
- name: a pattern reads scripts and other names, and names the templates that it cannot
  code: [ruby, eval($X)]
  writes: {bin/tool: "#!/usr/bin/env ruby\neval(1)\n", Rakefile: "eval(1)\n", a.erb: "<p>eval(0)\n<%= eval(1) %>\n", a.haml: "= eval(1)\n", bin/other: "#!/usr/bin/python\neval(1)\n", NOTES: "eval(1)\n"}
  finds: ["bin/tool:2", "Rakefile:1", "a.erb:2"]
  unread: [a.haml]
- name: a query reads scripts
  rule: {FORBID_SYNTAX: {language: python, value: (global_statement) @match}}
  writes: {bin/tool: "#!/usr/bin/env python3\nglobal a\n", bin/run: "#!/bin/sh\nglobal a\n"}
  finds: ["bin/tool:2"]
- {name: a pattern about a page's markup, code: [html, <marquee>$$$</marquee>], writes: {a.html: "<p>\n<marquee>a</marquee>\n"}, finds: ["a.html:2"]}
- {name: Python's star before a match, code: [python, "os.listdir($A)"], writes: {a.py: "a = [*os.listdir(b)]\nc = [*os.listdir(b), 1]\n"}, finds: ["a.py:1", "a.py:2"]}
