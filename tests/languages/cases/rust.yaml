- name: a member of the workspace, under another name
  forbid: crates/db/src/pool.rs
  files: &workspace
    Cargo.toml: "[workspace]\nmembers = ['crates/*']\n[workspace.dependencies]\nstore = { path = 'crates/db', package = 'shop-db' }\n"
    crates/db/Cargo.toml: "[package]\nname = 'shop-db'\n"
    crates/db/src/lib.rs: "pub mod pool;\npub struct Row;\n"
    crates/db/src/pool.rs: ""
    crates/web/Cargo.toml: "[package]\nname = 'web'\n[dependencies]\nstore.workspace = true\njson = { package = 'serde_json', version = '1' }\n"
  writes: {crates/web/src/lib.rs: "use store::Row;\nuse store::pool::Pool;\n"}
  finds: ["crates/web/src/lib.rs:2"]
- {name: a renamed crate, forbid: serde_json, files: *workspace, writes: {crates/web/src/lib.rs: "use json::Value;\n"}, finds: ["crates/web/src/lib.rs:1"]}
- name: a renamed crate, in TOML 1.1
  forbid: serde_json
  files: {Cargo.toml: "[package]\nname = 'a'\n[dependencies]\njson = {\n  package = 'serde_json',\n}\n"}
  writes: {src/lib.rs: "use json::Value;\n"}
  finds: ["src/lib.rs:1"]
- name: a crate does not import itself
  forbid: shop-db
  files: *workspace
  writes: {crates/db/src/a.rs: "use crate::pool::Pool;\n", crates/web/src/lib.rs: "use store::Row;\n"}
  finds: ["crates/web/src/lib.rs:1"]
- name: the tree of modules
  forbid: src/infra
  files:
    Cargo.toml: "[package]\nname = 'shop'\n"
    src/lib.rs: "mod core;\n#[path = \"infra/unix.rs\"]\nmod os;\n"
    src/infra/unix.rs: ""
    src/infra/mod.rs: ""
    src/core/mod.rs: ""
  writes:
    src/core/a.rs: "use crate::os::Pipe;\nmod tests {\n  use super::super::super::infra;\n  use super::*;\n}\n"
    src/bin/tool.rs: "use shop::infra::Db;\n"
  finds: ["src/core/a.rs:1", "src/core/a.rs:3", "src/bin/tool.rs:1"]
- name: a program outside src
  forbid: cli/flags
  files: {Cargo.toml: "[package]\nname = 'a'\n", cli/main.rs: "mod flags;\n", cli/flags/mod.rs: ""}
  writes: {cli/run/a.rs: "use crate::flags::Flag;\n"}
  finds: ["cli/run/a.rs:1"]
- name: a parent or a glob
  forbid: std::sync::Mutex
  writes:
    a.rs: "use std::sync::*;\nstatic M: Mutex<u8> = Mutex::new(0);\n"
    b.rs: "use std::sync::*;\nuse tokio::sync::Mutex;\nstatic M: Mutex<u8>;\n"
    c.rs: "use std::sync::{self as s};\nfn f() { vec![s::Mutex::new(0)]; }\n"
    d.rs: "use std::sync;\nuse sync::Mutex;\n"
    e.rs: "use std::sync::*;\nuse std::sync;\nstatic A: sync::Arc<u8>; // no Mutex\n"
  finds: ["a.rs:1", "c.rs:2", "d.rs:2"]
- name: macros and attributes
  forbid: x
  writes:
    a.rs: "fn f() { println!(\"{}\", x::a::b(1)); }\n"
    b.rs: "#[x::main]\nfn f() {}\n"
    c.rs: "#[cfg_attr(test, derive(Debug, ::x::Serialize))]\nstruct A;\n"
    d.rs: "fn f() { println!(\"x::a\", y::x::b(), x.c); }\nmacro_rules! m { () => { $crate::x::f() } }\n"
    e.rs: "mod x { pub fn f() {} }\nfn g() { x::f() }\n"
  finds: ["a.rs:1", "b.rs:1", "c.rs:1"]
- name: an allow-list knows what is no crate
  forbid: {value: "*", include_paths: ["**/*.rs"]}
  files: {Cargo.toml: "[package]\nname = 'a'\n[dependencies]\nlog = '1'\n"}
  writes: {src/lib.rs: "use std::fmt;\nuse Colour::*;\n#[allow(clippy::all)]\nfn f() -> fmt::Result { Vec::<u8>::new(); u8::MAX; <A as B>::c(); Self::d(); }\nfn g() { log::info!(\"a\") }\n"}
  finds: ["src/lib.rs:5"]
- {name: a call inside a macro, call: std::env::var, writes: {a.rs: "use std::env;\nfn f() { println!(\"{:?}\", env::var(\"A\"), a.var()); }\n"}, finds: ["a.rs:2"]}
- {name: a macro, call: dbg!, writes: {a.rs: "fn f() { dbg!(1);\nvec![dbg!(2)]; }\n"}, finds: ["a.rs:1", "a.rs:2"]}
- name: paths that become imports are no new debt
  forbid: tokio
  files: {a.rs: "fn f() { tokio::fs::read(); tokio::time::sleep(); }\n"}
  writes: {a.rs: "use tokio::fs::read;\nuse tokio::time::sleep;\nfn f() { read(); sleep(); }\n"}
  finds: []
- name: the file's own type comes before a glob's
  forbid: std::sync::Mutex
  writes: {a.rs: "use std::sync::*;\nstruct Mutex;\nfn f(m: Mutex) {}\n", b.rs: "use std::sync::*;\nfn f(m: Mutex) {}\n"}
  finds: ["b.rs:1"]
- name: an old dependency goes into the workspace, and to another member
  forbid: anyhow
  files: {Cargo.toml: "[workspace]\n", a/Cargo.toml: "[dependencies]\nanyhow = '1'\n"}
  writes:
    Cargo.toml: "[workspace.dependencies]\nanyhow = '1'\n"
    a/Cargo.toml: "[dependencies]\nanyhow.workspace = true\n"
    b/Cargo.toml: "[dependencies]\nanyhow.workspace = true\n"
  finds: ["b/Cargo.toml:2"]
- name: a member's old dependency is new to the crate at the top
  forbid: anyhow
  files: {Cargo.toml: "[workspace]\n", a/Cargo.toml: "[dependencies]\nanyhow = '1'\n"}
  writes: {Cargo.toml: "[workspace]\n[dependencies]\nanyhow = '1'\n"}
  finds: ["Cargo.toml:3"]
