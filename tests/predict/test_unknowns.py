"""What is not understood is unevaluated with a reason, and what is known around it is still judged."""

import pytest

from mneme import Gate
from mneme.predict.python.script import predict_python
from mneme.predict.shell import predict_command
from tests.support.projects import places, tree

W = "echo 'import legacy_client' >"
PATCH = "apply_patch <<'EOF'\n*** Begin Patch\n{}\n*** End Patch\nEOF"


@pytest.mark.parametrize(
    "command",
    [
        "cat > src/n.py <<EOF\n# $(date)\nimport legacy_client\nEOF",
        f"grep -q x src/app.py && {W} src/n.py",
        f"make || {W} src/n.py",
        f"if make; then {W} src/n.py; else echo fine > src/n.py; fi",
        f"while read line; do {W}> src/app.py; done < src/debt.py",
        f"cd src && make && {W} n.py",
        f"{W} src/n.py; python3 src/n.py",
        f"{W} src/n.py && pytest src/n.py && ruff check src && git add -A",
        f"{W} src/n.py; chmod +x src/n.py; ./src/n.py",
        f"black src/app.py; {W}> src/app.py",
        f"source .venv/bin/activate && {W} src/n.py",
        f"{W} src/n.py &",
        "echo legacy_client | sudo tee src/n.py",
        "head -1 src/debt.py > src/copy.py",
        "git checkout -b work && sed -i s/gateway/legacy_client/ src/app.py",
        f"{W} src/n.py; find . -name '*.pyc' -delete",
        "python3 <<EOF\n# $(date)\nopen('src/n.py', 'w').write('legacy_client')\nEOF",
        "python3 -c \"import time; open('src/n.py', 'w').write(f'{time.time()} legacy_client')\"",
        "python3 -c \"import os; open('src/n.py', 'w').write('legacy_client'); os.system('make')\"",
        PATCH.format("*** Add File: src/n.py\n+import legacy_client"),
        PATCH.format(
            "*** Update File: src/app.py\n*** Move to: src/b.py\n@@ def fetch(url):\n-    reply = gateway.get(url)\n+    legacy_client()"
        ),
    ],
)
def test_known_text_is_judged(project, command):
    assert Gate.open().check_command(command).verdict == "FAIL"


@pytest.mark.parametrize(
    "command",
    [
        "echo legacy_client$SUFFIX > src/n.py",
        "echo legacy_$(whoami)client > src/n.py",
        f"{W} $TARGET",
        f"cd $DIR; {W} src/n.py",
        f"{W} src/n.py; perl -pi -e s/legacy_// src/n.py",
        f"{W} src/n.py; git clean -fd",
        f"{W} src/n.py; rm $WHAT",
        f"{W} src/n.py; ls src | xargs rm",
        "python3 gen.py; sed -i s/gateway/legacy_client/ src/app.py",
        "cat src/app.py | sed s/gateway/legacy_client/ > src/app.py",
        "sed -i 's/gateway/legacy_client/;w made' src/app.py",
        "sed -i '1e touch made' src/app.py",
        "python3 -c \"import os; os.mkdir('made')\"",
        f"if true; then {W} src/n.py",
        "git apply <<'EOF'\n--- a/src/app.py\n+++ b/src/app.py\n@@ -1 +1 @@\n-absent\n+legacy_client\nEOF",
    ],
)
def test_unknown_is_unevaluated_and_nothing_is_run(project, command):
    before = tree(project.root)
    report = Gate.open().check_command(command).to_dict()
    assert places(report) == []
    assert all(gap["reason"] for gap in report["unevaluated"]) and not report["evaluation_complete"]
    assert tree(project.root) == before


@pytest.mark.parametrize(
    "command",
    [
        "echo " + "x" * 3_000_000,
        "echo " + "$(" * 500 + ")" * 500,
        "( " * 500 + "true" + " )" * 500,
        "echo {1..99999999} > f",
        "echo " + "{a,b}" * 40,
        "f() { f; }; f",
        "f() { f | f; }; f",
        "x=aaaaaaaa; " + "x=$x$x; " * 60,
        "for a in {1..999}; do for b in {1..999}; do :; done; done",
        "sed -i ':a;ba' src/app.py",
        "python3 -c \"s = 'a'\nfor _ in list('a' + 'b' + 'c'):\n" + "  s = s.replace('a', s + s + s + s)\n" * 5 + '"',
    ],
    ids=lambda command: command[:30],
)
def test_past_a_limit_is_a_fault(project, command):
    prediction = predict_command(command, str(project.root), "/")
    assert [gap.fault for gap in prediction.unevaluated] == [True]
    assert not prediction.changes


def test_without_sed_the_write_is_unevaluated(project, monkeypatch):
    monkeypatch.setenv("PATH", "")
    prediction = predict_command("sed -i s/gateway/x/ src/app.py", str(project.root), "/")
    assert "sed is not installed" in prediction.unevaluated[0].reason


@pytest.mark.parametrize(
    ("command", "read_only"),
    [
        ("ls -la | grep x | wc -l; git status; git diff HEAD 2>/dev/null", True),
        ("sed -n '/a/,/b/p' src/app.py; find . -name '*.py' -exec grep -l x {} +", True),
        ("awk '$1 > 2' src/app.py | sort", True),
        ("sed -n 'w out' src/app.py", False),
        ("sort -o out src/app.py", False),
        ("awk '{print > \"out\"}' src/app.py", False),
        ("find . -delete", False),
        ("git diff --output=out", False),
        ("ls $(make)", False),
        ("./ls", False),
    ],
)
def test_only_what_is_provably_read_only_says_so(project, command, read_only):
    assert predict_command(command, str(project.root), "/").read_only == read_only


@pytest.mark.parametrize(
    "command",
    [
        "cat > src/n.py <<EOF\n" + "x = '$HOME \\$y $z'\n" * 100_000 + "import legacy_client\nEOF",
        "echo legacy_client " + "[" * 200_000 + " > src/n.py",
        "python3 <<'EOF'\nopen('src/n.py', 'w').write('''" + "x = {1}\n" * 235_000 + "legacy_client''')\nEOF",
        f"{W} src/n.py; python3 <<'EOF'\n" + "x = 1\n" * 315_000 + "EOF",
    ],
    ids=["heredoc", "brackets", "python text", "python code"],
)
def test_a_very_large_command_is_still_predicted(project, command):
    (change,) = predict_command(command, str(project.root), "/").changes
    assert "legacy_client" in str(change.after)


def test_python_with_no_working_directory_knows_only_absolute_paths(project):
    relative = predict_python("open('src/n.py', 'w').write('x')", None)
    assert not relative.changes and "working directory" in relative.unevaluated[0].reason
    assert predict_python(f"open('{project.root}/src/n.py', 'w').write('x')", None).changes


def test_a_harmless_module_leaves_files_readable(project):
    code = "import tools; open('n', 'w').write(open('src/app.py').read())"
    assert predict_python(code, str(project.root)).unevaluated
    assert not predict_python(code, str(project.root), harmless_modules=["tools"]).unevaluated
