- name: a path names classes wherever they lie, in either language
  forbid: data
  files: &project
    data/src/main/kotlin/Repo.kt: "package com.shop.store\n\n@Singleton internal data class Repo(val a: Int) {\n    class Inner\n}\nfun <T> List<T>.cached() = this\n"
    core/src/main/java/com/shop/store/Port.java: "package com.shop.store;\npublic interface Port {}\n"
  writes:
    A.java: "import com.shop.store.Repo.Inner;\nimport com.shop.store.Port;\n"
    B.kt: "import com.shop.store.cached\n"
    C.java: "import com.shop.store.*;\nclass C { List<Repo> r; }\n"
    D.kt: "import com.shop.store.*\nclass D : Port\n"
    E.kt: "val r = com.shop.store.Repo(1)\n"
  finds: ["A.java:1", "B.kt:1", "C.java:1", "E.kt:1"]
- {name: generated code is unevaluated unless it is known, forbid: data, files: *project, writes: {A.kt: "import com.shop.store.Proto\n", B.kt: "import com.other.Proto\nimport com.shop.store.R\n"}, finds: [], unread: [A.kt]}
- name: names written out in full
  forbid: org.joda
  writes:
    A.java: "class A { @org.joda.Ann(1) int a; }\n"
    B.java: "class B { Object f = org.joda.Time::now; }\n"
    C.java: "class C { void f() { org.joda.Time.now().plus(1); } }\n"
    D.java: "package org.joda;\nclass D { void f(Org org) { int a = org.joda.SIZE; } }\n"
    E.java: "import static org.joda.Time.*;\n"
    F.kt: "fun f(a: org.joda.Time<Int>) {}\n"
    G.kt: "import org.`joda`.*\n"
  finds: ["A.java:1", "B.java:1", "C.java:1", "E.java:1", "F.kt:1", "G.kt:1"]
- {name: a static member, forbid: org.junit.Assert.fail, writes: {A.java: "import static org.junit.Assert.fail;\nimport static org.junit.Assert.assertTrue;\n"}, finds: ["A.java:1"]}
- name: an allow-list
  forbid: {value: "*", except: [kotlinx.coroutines], include_paths: [core/**]}
  files: *project
  writes: {core/A.kt: "import java.util.*\nimport kotlin.math.max\nimport javax.sql.DataSource\nimport kotlinx.coroutines.flow.*\nimport com.shop.store.Port\nimport com.shop.store.Repo\nimport javax.inject.Inject\nval a = b.c.D\n"}
  finds: ["core/A.kt:6", "core/A.kt:7"]
- {name: a constructor's reference, call: java.util.Date, writes: {A.java: "import java.util.*;\nclass A { Object a = Date::new;\nObject b = Date::parse; }\n"}, finds: ["A.java:2"]}
- name: calls in Kotlin
  call: java.time.Instant.now
  writes: {A.kt: "import java.time.Instant as Time\nval a = Time.now()\nval b = Time::now\nval c = clock.now()\n"}
  finds: ["A.kt:2", "A.kt:3"]
- {name: a builtin in Kotlin, call: println, writes: {A.kt: "fun f() {\n  println(1)\n  out.println(2)\n}\n", B.kt: "fun println(a: Int) {}\nval a = println(1)\n"}, finds: ["A.kt:2"]}
- name: a wildcard that is spelt out is no new debt, but a further class is
  forbid: org.joda
  files: {A.java: "import org.joda.time.*;\nclass A { DateTime a; Period b; }\n", B.java: "import org.joda.time.DateTime;\n"}
  writes:
    A.java: "import org.joda.time.DateTime;\nimport org.joda.time.Period;\nclass A { DateTime a; Period b; }\n"
    B.java: "import org.joda.time.DateTime;\nimport org.joda.time.Period;\n"
  finds: ["B.java:2"]
- name: a class of the file or of its package comes before a wildcard's
  forbid: java.util.Date
  files: {p/Date.java: "package p;\nclass Date {}\n"}
  writes:
    p/A.java: "package p;\nimport java.util.*;\nclass A { Date d; }\n"
    p/K.kt: "package p\nimport java.util.*\nval d = Date()\n"
    q/B.java: "package q;\nimport java.util.*;\nclass B { class Date {} Date d; }\n"
    r/C.java: "package r;\nimport java.util.*;\nclass C { Date d; }\n"
  finds: ["r/C.java:2"]
- name: another artifact in a package's namespace
  forbid: guava
  writes: &in_one_namespace {A.java: "import com.google.common.truth.Truth;\nimport com.google.common.base.Joiner;\nclass A {}\n"}
  finds: ["A.java:2"]
- {name: that other artifact, forbid: "com.google.truth:truth", writes: *in_one_namespace, finds: ["A.java:1"]}
- {name: the namespace itself, forbid: com.google.common, writes: *in_one_namespace, finds: ["A.java:1", "A.java:2"]}
- name: an old dependency goes into the catalogue, and a new one
  forbid: [joda-time, gson]
  files: {app/build.gradle.kts: "dependencies {\n  implementation(\"joda-time:joda-time:2\")\n}\n"}
  writes: {gradle/libs.versions.toml: "[libraries]\njoda = 'joda-time:joda-time:2'\ngson = 'com.google.code.gson:gson:2'\n"}
  finds: ["gradle/libs.versions.toml:3"]
