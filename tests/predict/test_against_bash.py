"""What real bash leaves in each file must be a version that was judged, or the file must be reported."""

import os
import re
import shlex
import subprocess
import tempfile

import bashlex
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mneme.model import Link, PartialText
from mneme.predict.shell import predict_command
from mneme.predict.shell.syntax import nodes
from mneme.predict.shell.syntax.scanner import parse
from mneme.workspace.root import ancestors
from tests.support.projects import Folder, tree

START = {
    "a.txt": "one\ntwo\nthree\n",
    "b.txt": "alpha\r\nbeta",
    "d/c.txt": "in d\n",
    "d/e/f.txt": "deep\n",
    "s p.txt": "x\n",
}


def judged_versions(prediction):
    versions = {}
    for change in prediction.changes:
        versions.setdefault(change.path, []).append(change.after)
        if change.moved_from:
            versions[change.moved_from] = [None]
    return versions


def is_version(data, version):
    if version is None or isinstance(version, Link):  # Links are not read back.
        return data is None
    parts = version.parts if isinstance(version, PartialText) else [version]
    pattern = b".*".join(re.escape(part.encode("utf-8", "surrogateescape")) for part in parts)
    return data is not None and re.fullmatch(pattern, data, re.DOTALL) is not None


def compare(command, git=False, predict=predict_command, shell=("bash", "-c")):
    """Return the prediction, having compared it with every file that it does not report as unevaluated."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Folder(f"{scratch}/up/project").write({**START, ".mneme/keep": ""})
        root = str(folder.commit().root if git else folder.root)
        before = tree(scratch)
        prediction = predict(command, root, root)
        assert tree(scratch) == before, "predicting changed the disk"
        subprocess.run(
            [*shell, command + "\n"],
            cwd=root,
            env={**os.environ, "HOME": root},
            input=b"",
            capture_output=True,
            timeout=20,
        )
        before, after = (
            {f"{scratch}/{n}": data for n, data in t.items() if "/.git/" not in n} for t in (before, tree(scratch))
        )
    versions = judged_versions(prediction)
    reported = {gap.path for gap in prediction.unevaluated if gap.path}
    has_unknown_step = any(gap.path is None for gap in prediction.unevaluated)
    for path in {*before, *after, *versions}:
        if not reported.isdisjoint(ancestors(path)):
            continue
        if path in versions:
            assert any(is_version(after.get(path), version) for version in versions[path]), (path, prediction)
        elif not has_unknown_step:
            assert after.get(path) == before.get(path), (path, prediction)
    if prediction.read_only:
        assert after == before
    return prediction


EXACT = [
    "cat <<'EOF' > n\n  $x `y` \\n\nEOF_MARK = 1\n EOF\nEOF \nEOF",
    'cat > n << "E F"\n\\first\nE F',
    "cat > n <<\\EOF\n$HOME\nEOF",
    "x=1; cat > n <<EOF\n$x ${x} \\$x \\\\ \\n \"q\" 'q' a\\\nb $(echo c)\nEOF",
    "set -- a b; x=1; cat > n <<EOF\n$ $1 $* $@ $. \\\\$x \\` ${x:+y}$x{}$\nEOF",
    "cat > n <<-EOF\n\t\tone\n\t two\n\tEOF",
    "cat <<A > n; cat <<B > m\n1\nA\n2\nB",
    "cat <<EOF|tee n m>/dev/null\nx\nEOF",
    "cat <<EOF 2>&1 | tail -1 >n\nx\ny\nEOF",
    "cat > n <<'EOF'\nnever closed",
    "cat > n <<'EOF' && cp n m\nx\nEOF",
    "x=$(cat <<'EOF'\nit's ) fine\nEOF\n); echo \"$x\" > n",
    "cat <<< 'a b' > n",
    "cat *.txt | tee n.md",
    "cd d && echo x > n",
    "echo a > n b",
    "(cd d; echo x > n); echo y > m",
    "pushd d >/dev/null; echo x > n; popd > /dev/null; echo y > m",
    "{ echo a; echo b >&2; } > n 2>&1",
    "exec 3> n; echo a >&3; echo b >&3",
    "echo a &> n; echo b &>> n; echo c >| m; echo d 2> o",
    'for f in *.txt d/*.txt; do echo more >> "$f"; done',
    "for n in {1..3} x{a,b}; do echo $n > ${n}.out; done",
    'for f in *.txt; do cp "$f" "${f%.txt}.bak"; done',
    "if [ -f a.txt ]; then echo y > n; else echo n > m; fi",
    "if false; then echo a > n; elif [[ -d d ]]; then echo b > n; else echo c > n; fi",
    "[ -e nope ] || echo x > nope",
    "! true || echo x > n",
    "case abc in x) echo 1 > n;; a*|b) echo 2 > n;; esac",
    "f() { echo never > n; }; echo x > m",
    'function put { local t=$1; echo "$2" > "$t"; }; put n \'a b\'',
    "set -e; echo a > n; false; echo b > n",
    "echo a > n; exit; echo b > n",
    "trap 'rm -f n' EXIT; echo a > n; echo b > m",
    "bash -c 'echo \"$1\" > n' _ arg",
    "bash <<'EOF'\necho x > n\nEOF",
    "export T=n; sh -c 'echo x > $T'",
    "eval 'echo x > n'",
    "env A=1 timeout 5 nice -n 1 tee n <<< x",
    "time echo x > ~/n",
    "printf '%s-%5s|%d%%\\n' a b 3 c > n; printf '%b' 'a\\tb' > m",
    "echo -ne 'a\\nb\\x41' > n; echo $'it\\'s' > m",
    "head -n -1 a.txt > n; tail -n +2 a.txt > m; head -2 b.txt > o",
    "touch n a.txt; mkdir -p x/y && echo z > x/y/z",
    "echo x > no/such/folder; echo y > n",
    "cp a.txt b.txt d/; cp -r d g; cp -r d/. h",
    "mv d g; mv a.txt g/e",
    "rm -rf d; mkdir d; echo x > d/c.txt; rm a.txt",
    "echo x > ../staged; mv ../staged a.txt",
    "t=$(mktemp); sed 1d a.txt > $t && mv $t a.txt",
    "sed 1d a.txt > t.$$ && mv t.$$ a.txt",
    'names=(n \'m m\'); for f in "${names[@]}" $(seq 2); do echo x > "$f"; done',
    "read -r -d '' text <<'EOF'\n  a\n b\nEOF\necho \"$text\" > n",
    "patch a.txt <<'EOF'\n@@ -1 +1 @@\n-one\n+1\nEOF",
    "python3 <<'EOF'\nwith open('a.txt', 'r+') as f:\n    s = f.read()\n    f.seek(0)\n    f.write(s.replace('three', '3'))\n    f.truncate()\nEOF",
    "python3 <<'EOF'\nimport ast, shutil\nfor k, v in {'n': 'x = 1'}.items():\n    ast.parse(v)\n    open(k, 'w').write(v)\nshutil.move('n', 'm')\nopen('o', 'wb').write(b'x')\nEOF",
    "ln -s d site; echo x > site/n",
    "sed -i 's/o/0/g;2d' a.txt b.txt",
    "sed -i.bak -e '1i\\\ntop' -e '$a end' a.txt",
    "sed -ni '2,3p' a.txt; sed -E -i '/al/c\\new' b.txt",
    "sed -n '$p' b.txt a.txt > n",
    "patch -p1 <<'EOF'\n--- a/a.txt\n+++ b/a.txt\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\nEOF",
    "patch a.txt <<'EOF'\n--- x\n+++ y\n@@ -3 +3 @@\n-three\n+3\n\\ No newline at end of file\nEOF",
    "python3 -c \"open('n', 'w').write('a\\n')\"",
    "python3 - <<'EOF'\nwith open('b.txt') as f:\n    s = f.read()\nassert 'beta' in s\nwith open('b.txt', 'w') as f:\n    f.write(s.replace('beta', 'B', 1))\nEOF",
    "python3 - n <<'EOF'\nimport sys, pathlib\np = pathlib.Path('d') / sys.argv[1]\np.write_text(f'{p.name}!')\nEOF",
    "python3 <<'EOF'\nlines = open('a.txt').readlines()\nfor i, line in enumerate(lines):\n    if line.startswith('tw'):\n        lines[i] = 'X\\n'\nlines.insert(0, 'top\\n')\nopen('a.txt', 'w').writelines(lines)\nEOF",
    "cat > s.py <<'EOF'\ndef main():\n    with open('n', 'a') as f:\n        print('a', 1, file=f)\nif __name__ == '__main__':\n    main()\nEOF\npython3 s.py",
    "python3 -c \"p='a.txt'; open(p,'w').write(open(p).read()+'x')\"",
]
WITH_GIT = [
    "git mv a.txt d/; git -C d mv c.txt g.txt",
    'cd d; cd "$(git rev-parse --show-toplevel)" && echo x > n',
    "git rm -q a.txt; git rm -rq d/e",
    "git apply <<'EOF'\ndiff --git a/n b/n\nnew file mode 100644\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+x\nEOF",
    "git apply <<'EOF'\ndiff --git a/a.txt b/z.txt\nsimilarity index 100%\nrename from a.txt\nrename to z.txt\nEOF",
    "cd d && git apply <<'EOF'\n--- a/c.txt\n+++ b/c.txt\n@@ -1 +1,2 @@\n in d\n+more\nEOF",
]


@pytest.mark.parametrize("command", EXACT + WITH_GIT)
def test_form_is_predicted_exactly(command):
    prediction = compare(command, git=command in WITH_GIT)
    assert prediction.changes
    assert not prediction.unevaluated


@pytest.mark.parametrize(
    "command",
    [
        "echo x > n; grep -q zzz a.txt && rm n",
        "echo x > n; grep -q zzz a.txt && echo y > n",
        "grep -q one a.txt || mkdir n; cp b.txt n",
        "grep -q zzz a.txt && echo x > n",
        "echo x > n &",
        "set -e; echo x > n; grep -q zzz a.txt; echo y > n",
        "set -e; echo x > n; grep -q zzz a.txt; rm n",
        "set -e; mkdir g; echo x > g/n; grep -q zzz a.txt; rm -r g",
        "set -e; grep -q one a.txt && false; echo x > n",
        "echo x > n; grep -q one a.txt && exit; echo y > n",
        "grep -q one a.txt && echo x > n && grep -q zzz a.txt && rm n",
        "f() { echo x > n; grep -q one a.txt && return; rm n; }; f",
        "for v in 1 2; do echo $v > n; grep -q one a.txt && break; done",
        "case $(date) in " + "".join(f"{n}) echo {n} > n;; " for n in range(16)) + "*) echo x > n;; esac",
    ],
)
def test_a_version_that_is_not_judged_is_reported(command):
    assert any(gap.path and gap.path.endswith("/n") for gap in compare(command).unevaluated)


@pytest.mark.parametrize(
    "command",
    [
        "set -e; echo x > n; grep -q zzz a.txt",
        "echo x > n && true || echo y > m",
        "echo x > n; grep -q one a.txt && exit",
    ],
)
def test_a_write_that_is_sure_to_stand_is_not_reported(command):
    prediction = compare(command)
    assert prediction.changes and not prediction.unevaluated


FILES = st.sampled_from(
    ["a.txt", "b.txt", "n", "d/c.txt", "d/n", "'s p.txt'", "$f", '"$f"', "d", "g", "g/n", "*.txt", "../o"]
)
TEXT = st.text("ab $\\'\"`\t#;>*{},~!%-=é", max_size=8)
WORDS = st.one_of(
    TEXT.map(shlex.quote),
    st.sampled_from(
        [
            "$v",
            '"$v"',
            "${v}x",
            "$(echo q)",
            "$(date)",
            "{1,2}",
            "d/*",
            "-n",
            "a\\ b",
            '"a\\nb"',
            "${v:-z}",
            "${f##*/}",
            "x#y",
        ]
    ),
)
REDIRECTS = st.tuples(st.sampled_from([">", ">>", "1>", "2>", "&>"]), FILES).map(" ".join)


def _shaped(template, *parts):
    return st.tuples(*parts).map(lambda values: template.format(*values))


SOURCES = st.one_of(
    _shaped("echo {} {}", WORDS, WORDS),
    _shaped("echo -e {}", WORDS),
    _shaped("printf {} {}", st.sampled_from(["'%s\\n'", "'%s %s'", "%b", "'a\\tb'"]), WORDS),
    _shaped("{} {}", st.sampled_from(["cat", "head -1", "tail -n 2", "sed 1d", "cat <", "rev", "cat a.txt"]), FILES),
    _shaped("cat <<< {}", WORDS),
)
SIMPLE = st.one_of(
    _shaped("{} {}", SOURCES, REDIRECTS),
    _shaped("{} | {} {}", SOURCES, st.sampled_from(["tee", "tee -a", "sed s/a/b/ >", "cat >>"]), FILES),
    _shaped("{} {} {}", st.sampled_from(["cp", "cp -r", "mv"]), FILES, FILES),
    _shaped(
        "{} {}",
        st.sampled_from(
            ["rm", "rm -rf", "touch", "mkdir", "mkdir -p", "sed -i s/e/E/", "sed -i 2q", "test -f", "grep -q one"]
        ),
        FILES,
    ),
    _shaped("v={}", WORDS),
    st.sampled_from(["f=d/c.txt", "f='s p.txt'", "cd d", "true", "false", "set -e", "exit", "ln -s a.txt n"]),
    st.sampled_from(["grep -q one a.txt", "grep -q zzz a.txt", "exit 1", "set -o pipefail", "rm -f n"]),
    _shaped(
        "{{ cat {}{} {}\n{}\nEOF\n}}",
        st.sampled_from(["<<", "<<-", "<< "]),
        st.sampled_from(["EOF", "'EOF'"]),
        REDIRECTS,
        st.text("a \t\n\\'\"", max_size=6).map(lambda t: t + "$v."),
    ),
)
COMMANDS = st.recursive(
    SIMPLE,
    lambda inner: st.one_of(
        _shaped("{} {} {}", inner, st.sampled_from(["&&", "||", ";", "\n"]), inner),
        _shaped("( {} )", inner),
        _shaped("! {{ {}; }}", inner),
        _shaped("g() {{ {} && return; {}; }}; g", inner, inner),
        _shaped("for v in 1 2; do {} || {}; {}; done", inner, st.sampled_from(["break", "continue"]), inner),
        _shaped("{{ {}; }} {}", inner, REDIRECTS),
        _shaped("if {}; then {}; else {}; fi", inner, inner, inner),
        _shaped("for v in {} {}; do {}; done", WORDS, WORDS, inner),
        inner.map(lambda command: f"bash -c {shlex.quote('f=n; v=w; ' + command)}"),
    ),
    max_leaves=6,
)


@pytest.mark.filterwarnings("ignore:Generating overly large repr")
@given(st.lists(COMMANDS, min_size=1, max_size=3))
@example(["sed 1d *.txt > 's p.txt'"])
@example(["cat n 2> a.txt"])
@example(["if cat n | tee n; then true; else mv n a.txt; fi"])
@example(["{ sed -i s/e/E/ a.txt; echo x; } > a.txt"])
@example(["{ mv b.txt a.txt; echo x; } >> a.txt"])
@example(["cp -r d d/n", "mv d/n a.txt", "echo x > d/n"])
@example(["grep -q one a.txt || mkdir n", "rm b.txt > n"])
@example(["ln -s a.txt n", "cp -r n a.txt"])
@example(["{ rm a.txt; touch a.txt; echo x; } > a.txt"])
@example(["grep -q one a.txt || mkdir n", "cp b.txt n"])
@example(["cat < a.txt >> a.txt"])
@example(["grep -q one a.txt || ln -s a.txt n", "echo x > n"])
@example(["{ sleep 0.1; echo d/*; } | tee d/n"])
@example(["cat < d &> a.txt"])
@example(["cat d/n > n && rm n"])
@example(["rm a.txt", "for v in $(date); do ln -s b.txt n || echo x > a.txt; done", "rm n"])
@example(["test -f *.txt 2> a.txt"])
@example(["ln -s a.txt n; ln -s a.txt n; echo > n"])
def test_generated_commands_agree_with_bash(commands):
    compare("f=n; v='p q'\n" + "\n".join(commands))


def _count(node):
    if isinstance(node, nodes.Simple):
        return 1
    return sum(map(_count, node)) if isinstance(node, tuple) else 0


class _Counter(bashlex.ast.nodevisitor):
    commands = 0

    def visitcommand(self, node, parts):
        self.commands += 1
        return False


PLAIN = st.recursive(
    st.sampled_from(["echo a > f", "cat 'a; b' f", "x=1 cp a b", 'echo "a | b" 2>&1']),
    lambda inner: st.one_of(
        _shaped("{} {} {}", inner, st.sampled_from(["&&", "||", ";", "|"]), inner),
        _shaped("( {} )", inner),
        _shaped("{{ {}; }}", inner),
        _shaped("if {}; then {}; fi", inner, inner),
    ),
    max_leaves=8,
)


@given(PLAIN)
def test_bashlex_sees_as_many_commands(command):
    counter = _Counter()
    for part in bashlex.parse(command):
        counter.visit(part)
    assert _count(parse(command)) == counter.commands
