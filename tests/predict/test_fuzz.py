"""Whatever text arrives, predicting returns an answer and raises nothing."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mneme.hosts.hermes.calls import Place, predict_call
from tests.support.projects import STANDARD, Folder, tree

SHELL = r"""cat|echo|printf|tee|sed|-i|cp|mv|rm|-r|ln|-s|git|apply|patch|-p1|cd|env|bash|-c|eval|exec|trap|set|local|export|xargs
|find|head|-n|touch|mkdir|source|python3|for|in|do|done|if|then|else|fi|while|case|esac|function|!|time|[[|]]|{|}|(|)|((|))|;|;;|&&
|<<|<<-|<<<|<|>|>>|>&|2|EOF|'|"|`|\|$|$(|${|$'|x|x=|%|#|/|*|[|]|,|..|~|-|--|src|src/app.py|@|:-|é|\x|\0"""
PYTHON = """open(|'src/app.py'|'w'|'a'|.read()|.write(|.replace(|.join(|.split(|.insert(|.append(|.readlines()|Path(|.write_text(|)|)|,|x|x = |[|]|:
|0|-1|+|/|not |None|print(|file=|end=|sep=|f'{x}'|with | as x:|for x in |if |def x():|x()|return |import sys|sys.argv|from pathlib import Path|str(|len(|os.chdir("""
V4A = "*** Begin Patch|*** End Patch|*** Add File: |*** Update File: |*** Delete File: |*** Move File: |*** Move to: | -> |src/app.py|src|@@|+|-|import gateway|\r|/|~"
DIFF = 'diff --git a/src/app.py b/x|--- |+++ |a/src/app.py|b/x|/dev/null|@@ -1 +1 @@|@@ -0,0 +1 @@|@@ -1,0 +1,0 @@|-import gateway|+x|\\ No newline at end of file|"|\\|rename from |rename to |new file mode 120000|deleted file mode 100644|Binary files a and b differ'


def soup(pieces, *more):
    return st.lists(st.sampled_from([*pieces.replace("\n", "").split("|"), *more]), max_size=24).map("".join)


@pytest.fixture(scope="module")
def survives(tmp_path_factory):
    root = str(Folder(tmp_path_factory.mktemp("fuzz")).write({**STANDARD, ".mneme/x": ""}).root)
    before = tree(root)

    def check(tool, **args):
        prediction = predict_call(tool, args, Place(root, root, root, root, "local"))
        assert all(change.path.startswith("/") for change in prediction.changes)
        assert all(gap.reason for gap in prediction.unevaluated)

    yield check
    assert tree(root) == before


@given(soup(SHELL, "|", "||", *"\n" * 6, *" " * 50))
@example("sed -i\0 p src/app.py")
def test_shell(survives, command):
    survives("terminal", command=command)


@given(soup(PYTHON, "\n", "\n", "\n "))
def test_python(survives, code):
    survives("execute_code", code=code)


@given(soup(V4A, *"\n" * 8, " "))
@example("*** Add File: ~\0/")
def test_v4a(survives, patch):
    survives("patch", mode="patch", patch=patch)
    survives("terminal", command=f"apply_patch <<'E'\n*** Begin Patch\n{patch}\n*** End Patch\nE")


@given(soup(DIFF, *"\n" * 12, " "))
def test_diff(survives, diff):
    survives("terminal", command=f"git apply <<'E'\n{diff}\nE")
