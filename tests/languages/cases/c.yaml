- name: includes in comments, strings and dead code
  forbid: boost
  writes:
    a.c: "/*\n#include <boost/a.h>\n*/\n#if 0\n#ifdef A\n#endif\n#include <boost/b.h>\n#else\n  #  include \"boost/c.h\"\n#endif\n"
    b.hpp: "auto s = R\"(\n#include <boost/a.h>\n)\"; char q = '\"'; auto g = \"/*\";\nimport <boost/b.h>;\n#include <boostx/c.h>\n"
  finds: ["a.c:9", "b.hpp:4"]
- name: a path names a header, however it is reached
  forbid: lib/db
  files: {lib/db/include/db/pool.h: "", lib/db/row.h: "", app/row.h: ""}
  writes: {app/a.cc: "#include <db/pool.h>\n#include \"../lib/db/row.h\"\n#include \"row.h\"\n#include <vector>\n#include \"gtest/gtest.h\"\n", app/b.cc: "#include \"config.h\"\n"}
  finds: ["app/a.cc:1", "app/a.cc:2"]
  unread: [app/b.cc]
- {name: a header with or without its suffix, forbid: [zlib, stdio.h], files: {own/zlib.h: ""}, writes: {a.c: "#include <zlib.h>\n#include <stdio.h>\n", own/a.c: "#include \"zlib.h\"\n"}, finds: ["a.c:1", "a.c:2"]}
- {name: calls, call: system, writes: {a.cpp: "void f() {\n  std::system(a);\n  ::system(a);\n  b->system();\n}\n", a.c: "int f() { return system(a); }\n"}, finds: ["a.cpp:2", "a.cpp:3", "a.c:1"]}
- {name: a parameter shadows a function, call: system, writes: {a.cpp: "void f(Fn system) { system(); }\nvoid g() { system(a); }\n"}, finds: ["a.cpp:2"]}
- {name: a call in a macro is unevaluated, call: system, writes: {a.c: "#define RUN(a) system(a)\n"}, finds: [], unread: [a.c]}
