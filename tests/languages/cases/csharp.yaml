- name: every form of using, and names written out in full
  forbid: Shop.Infra
  writes:
    A.cs: "global using Shop.Infra;\nusing static Shop.Infra.Db;\nusing L = global::Shop.Infra.List<int>;\n#if DEBUG\nusing Shop.Infra.Fakes;\n#endif\n"
    B.cs: "class B {\n  object a = new Shop.Infra.Db();\n}\n"
    C.cs: "class C { void F() {\n  Shop.Infra.Db.Open().Close();\n} }\n"
    D.cs: "namespace Shop.Infra;\nclass D { void F() { using var a = Open(); } }\n"
    E.cs: "class E { Store Shop { get; } int F() => Shop.Infra.Size; }\n"
  finds: ["A.cs:1", "A.cs:2", "A.cs:3", "A.cs:5", "B.cs:2", "C.cs:2"]
- name: a path names a namespace's files
  forbid: src/Infra
  files: &project
    src/Infra/Db.cs: "namespace Shop.Infra\n{\n    public sealed partial class Db {}\n}\n"
    src/Infra/Setup.cs: "namespace Microsoft.Extensions.DependencyInjection;\npublic static class Setup {}\n"
    src/Infra/Clock.cs: "namespace Shop.Common;\npublic record Clock();\n"
    src/Domain/Money.cs: "namespace Shop.Common;\npublic readonly record struct Money();\n"
  writes:
    src/Domain/A.cs: "using Shop.Infra;\nusing Microsoft.Extensions.DependencyInjection;\n"
    src/Domain/B.cs: "using Shop.Common;\nclass B { Money m; }\n"
    src/Domain/C.cs: "using Shop.Common;\nclass C { Clock c; }\n"
  finds: ["src/Domain/A.cs:1", "src/Domain/C.cs:1"]
- name: a name relative to the file's namespace
  forbid: Shop.Infra
  files: *project
  writes: {A.cs: "namespace Shop.Domain;\nusing Infra;\n", B.cs: "namespace Shop.Domain {\n  class B { Infra.Db d; }\n}\n"}
  finds: ["A.cs:2", "B.cs:2"]
- {name: a type of a namespace, forbid: System.Net.WebClient, writes: {A.cs: "using System.Net;\nclass A { WebClient c; }\n", B.cs: "using System.Net;\nclass B { Cookie c; } // WebClient\n"}, finds: ["A.cs:1"]}
- name: an allow-list takes no chain of members for a package
  forbid: {value: "*", include_paths: [src/Domain/**]}
  files: *project
  writes: {src/Domain/A.cs: "using System.Text;\nusing Dapper;\nclass A { int a = Order.Total.Amount; }\n"}
  finds: ["src/Domain/A.cs:2"]
- name: calls and properties
  call: System.DateTime.Now
  writes: {A.cs: "using D = System.DateTime;\nclass A { void F() {\n  var a = DateTime.Now.Date;\n  var b = D.Now;\n  var c = clock.Now;\n} }\n"}
  finds: ["A.cs:3", "A.cs:4"]
- name: nameof reads no property
  call: System.DateTime.Now
  writes:
    A.cs: |
      class A { void F() {
        var a = nameof(DateTime.Now);
        var b = $"{nameof(System.DateTime.Now.Date)}";
        Log(nameof(DateTime.Now), DateTime.Now);
        Log(DateTime.Now);
      } }
  finds: ["A.cs:4", "A.cs:5"]
- {name: a static using, call: Console.WriteLine, writes: {A.cs: "using static System.Console;\nWriteLine(1);\nSystem.Console.WriteLine(2);\nlog.WriteLine(3);\n"}, finds: ["A.cs:2", "A.cs:3"]}
- name: a word of a namespace, a member or the file's own class is no use of another file's type
  forbid: src/Infra
  files:
    src/Infra/A.cs: "namespace Microsoft.Extensions.Hosting;\npublic static class Extensions {}\npublic static class Setup {}\npublic class Probe {}\n"
  writes:
    src/Domain/A.cs: "using Microsoft.Extensions.Hosting;\nclass Setup { int Probe => a.Probe; }\n"
    src/Domain/B.cs: "using Microsoft.Extensions.Hosting;\nclass B { Probe Probe { get; } }\n"
  finds: ["src/Domain/B.cs:1"]
- name: a type of an enclosing namespace comes before one that a using brings
  forbid: System.Threading.Timer
  files: {Timer.cs: "namespace P;\nclass Timer {}\n"}
  writes:
    A.cs: "using System.Threading;\nnamespace P.Inner;\nclass A { Timer t; }\n"
    B.cs: "using System.Threading;\nnamespace Q;\nclass B { Timer t; }\n"
  finds: ["B.cs:1"]
- {name: a program in one file asks for a package, forbid: Newtonsoft.Json, writes: {app.cs: "#:package Newtonsoft.Json@13.0.3\n#:package Humanizer@2\n"}, finds: ["app.cs:1"]}
