"""FORBID_CODE."""

import json

import pytest

from tests.support.projects import adr


def rule(language, value):
    return adr(f"FORBID_CODE:\n    language: {language}\n    value: {json.dumps(value)}")


@pytest.mark.parametrize(
    ("language", "value", "path", "text", "lines"),
    [
        ("python", "os.environ[$KEY]", "a.py", "é = 'os.environ[x]'\n# os.environ[x]\né = os.environ[\n  'A']\n", [3]),
        ("py", "open($F, 'w')", "a.py", "open(a, \"w\")\r\nopen(a, 'r')\r\nopen(a, 'w')\r\n", [1, 3]),
        ("python", "@deprecated", "a.py", "@deprecated\ndef f(): ...\n", [1]),
        ("python", "class $A(Base): $$$", "a.py", "class A(Other): ...\nclass B(Base):\n    x = 1\n", [2]),
        ("python", "try:\n    $$$\nexcept:\n    pass", "a.py", "try:\n  a()\n  b()\nexcept:\n  pass\n", [1]),
        ("python", {"rule": {"pattern": "f($A)"}, "constraints": {"A": {"kind": "string"}}}, "a.py", "f(a)\nf('a')\n", [2]),
        ("python", {"kind": "integer", "nthChild": {"position": 1, "reverse": True}}, "a.py", "[1,\n2]\n", [2]),
        ("python", "run($$$, shell=True, $$$)", "a.py", "run(shell=True)\nrun(a, shell=True)\nrun(a, b, shell=True, c=1)\nrun(a, shell=False)\n", [1, 2, 3]),
        ("python", "except: pass", "a.py", "try: a\nexcept A: pass\nexcept:\n    pass\n", [3]),
        ("typescript", "catch ($E) {}", "a.ts", "try { a() } catch (e) { b() }\ntry { a() } catch (e) {}\n", [2]),
        ("json", '"strict": false', "a.json", '{\n"strict": false}', [2]),
        ("python", "f()", "a.js", "f()\n", []),
        ("TypeScript", "$A as any", "a.tsx", "const a = <b>{c as any}</b>\n", [1]),
        ("[js, ts]", "process.env.$NAME", "a.mjs", "\ufeffprocess.env.A\n", [1]),
        ("typescript", "class $A extends Base { $$$ }", "a.ts", "class A extends Base { a() {} }\n", [1]),
        ("javascript", "eval($A)", "a.vue", "<p>é eval(a)</p>\n<script>\neval(a)\n</script>\n", [3]),
        ("tsx", "<img $$$ />", "a.tsx", "const a = <img src='a' />\n", [1]),
        ("go", "fmt.Println($$$)", "a.go", "package a\nfunc f() { fmt.Println(1, 2) }\n", [2]),
        ("go", "fmt.Println($A)", "a.go", "package a\nfunc f() { fmt.Println(1); fmt.Print(1) }\n", [2]),
        ("c", "malloc($N)", "a.c", "void f() {\n  void *a = malloc(1);\n}\n", [2]),
        ("java", "System.out.println($$$)", "A.java", "class A { void f() {\nSystem.out.println(1); } }\n", [2]),
        ("java", "new Date()", "A.java", "class A {\nDate d = new Date(); }\n", [2]),
        ("'C#'", "DateTime.Now", "A.cs", "class A {\nobject d = DateTime.Now; }\n", [2]),
        ("rust", "$A.unwrap()", "a.rs", "fn f() {\n a.unwrap(); }\n", [2]),
        ("ruby", "$A.update_column($$$)", "a.rb", "a.update_column(:a, 1)\n", [1]),
        ("php", "eval($A)", "a.php", "<?php\neval($a);\n", [2]),
        ("php", "$this->db->query($$$)", "a.php", "<?php\n$this->db->query($a);\n", [2]),
        ("kotlin", "GlobalScope.launch { $$$ }", "a.kt", "fun f() {\nGlobalScope.launch { a() }\n}\n", [2]),
        ("yaml", "privileged: true", "a.yml", "a:\n  privileged: true\n", [2]),
    ],
)  # fmt: skip
def test_a_match_is_found_at_its_line(folder, mneme, language, value, path, text, lines):
    folder.commit({"adrs/0001-a.md": rule(language, value), path: text})
    outcome = mneme("check", "--all", "--json")
    assert outcome.json["errors"] == []
    assert outcome.places == [f"{path}:{line}" for line in lines]


@pytest.mark.parametrize(
    ("language", "value", "message"),
    [
        ("python", "os.environ[$KEY", "0001-a.md:15: the pattern 'os.environ[$KEY' does not parse as python"),
        ("python", "a b c", "does not parse"),
        ("go", "fmt.Println(", "does not parse"),
        ("python", {"not": {"pattern": "f("}, "kind": "call"}, "does not parse"),
        ("python", {"kind": "nope"}, "Kind `nope` is invalid"),
        ("python", {"knid": "call"}, "unknown field `knid`"),
        ("python", {"kind": "call", "regex": "("}, "unclosed group"),
        ("python", {"rule": "f()"}, "the rule is not valid"),
        ("python", ["f()"], "neither a pattern nor"),
        ("pyhton", "f()", "Did you mean python?"),
        ("[]", "f()", "needs a language"),
    ],
)
def test_a_bad_rule_is_an_error_with_its_place(folder, mneme, language, value, message):
    folder.commit({"adrs/0001-a.md": rule(language, value)})
    outcome = mneme("lint")
    assert outcome.code != 0
    assert message in outcome.out + outcome.err


def test_it_explains_itself_in_words(folder, mneme):
    value = {"kind": "except_clause", "not": {"has": {"pattern": "raise"}}}
    folder.commit({"adrs/0001-a.md": rule("python", value), "a.py": "try: a\nexcept: b\n"})
    expected = "do not write any except clause that is not code that holds (code that looks like `raise`)"
    assert expected in " ".join(mneme("check", "--all").out.split())
