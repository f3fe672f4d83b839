"""Predicted content must equal what real Hermes writes."""

import tempfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mneme.errors import CannotTell
from mneme.hosts.hermes.calls import Place, predict_call
from mneme.hosts.hermes.replace import WillNotApply, replace
from tests.support.projects import Folder, tree

LINES = st.sampled_from(
    [
        "def f(x):",
        "    return x + 1",
        "\treturn x  + 2",
        "a = 1",
        "a =  1 ",
        "",
        "say(\u201chi\u201d) \u2014 ok",
        "it's",
        "b \t= a",
        "  pass",
    ]
)
TEXTS = st.tuples(st.lists(LINES, min_size=1, max_size=7), st.sampled_from(["\n", "\n", "\r\n"]), st.booleans()).map(
    lambda parts: parts[1].join(parts[0]) + parts[1] * parts[2]
)
SLIPS = [
    ("    ", "  "),
    ("\r", ""),
    ("\n", "\\n"),
    ("\t", "\\t"),
    (" ", "  "),
    ("  ", " "),
    ("x", "y"),
    ("'", "\\'"),
    ("\u201c", '"'),
    ("\u2014", "--"),
    ("\t", " "),
]


@st.composite
def misremembered(draw, text):
    lines = text.split("\n")
    first = draw(st.integers(0, len(lines) - 1))
    piece = "\n".join(lines[first : first + draw(st.integers(1, 4))])[draw(st.sampled_from([0, 0, 0, 2, 3])) :]
    for old, new in draw(st.lists(st.sampled_from(SLIPS), max_size=3)):
        piece = piece.replace(old, new)
    return piece


@st.composite
def edits(draw):
    text = draw(TEXTS)
    old = draw(misremembered(text))
    return text, old, draw(st.sampled_from([old + "\n  new", "new\\t", old.replace("a", "Z"), ""])), draw(st.booleans())


@settings(max_examples=settings().max_examples * 10)
@given(edits())
def test_replacement_equals_hermes(edit):
    from tools.fuzzy_match import fuzzy_find_and_replace

    expected, count, _, _ = fuzzy_find_and_replace(*edit)
    try:
        assert (replace(*edit), True) == (expected, count > 0)
    except WillNotApply:
        assert count == 0
    except CannotTell:
        assert "\u2014" in edit[0]


def compare(files, tool, args):
    from model_tools import handle_function_call

    with tempfile.TemporaryDirectory() as scratch:
        root = str(Folder(scratch).write(files).root)
        handle_function_call("terminal", {"command": f"cd {root}"}, task_id="compare")
        expected = tree(root)
        for change in predict_call(tool, args, Place(root, root, root, root, "local")).changes:
            expected.pop((change.moved_from or change.path).removeprefix(root + "/"), None)
            if change.after is not None:
                expected[change.path.removeprefix(root + "/")] = change.after.encode()
        handle_function_call(tool, dict(args), task_id="compare")
        handle_function_call("terminal", {"command": "cd /"}, task_id="compare")
        assert tree(root) == expected


FEWER = settings(max_examples=settings().max_examples // 5)
BOMS = st.sampled_from(["", "", "\ufeff"])


@pytest.mark.usefixtures("hermes", "folder")
class TestOnDisk:
    @FEWER
    @given(BOMS, TEXTS, TEXTS, st.sampled_from(["f.txt", "new/g.txt"]))
    def test_write_file(self, bom, old, new, path):
        compare({"f.txt": bom + old}, "write_file", {"path": path, "content": new})

    @FEWER
    @given(BOMS, edits(), st.sampled_from([True, False, "true", "False"]))
    def test_replace(self, bom, edit, everywhere):
        args = {"path": "f.txt", "old_string": edit[1], "new_string": edit[2], "replace_all": everywhere}
        compare({"f.txt": bom + edit[0]}, "patch", args)

    @FEWER
    @given(st.data())
    @example(None)
    def test_v4a(self, data):
        text = data.draw(TEXTS) if data else "a = 1\n"
        patch = data.draw(patches(text)) if data else "*** Update File: f.txt\n-a = 1\n+b\n*** End of File\n"
        compare({"f.txt": text, "g.txt": "g\n"}, "patch", {"mode": "patch", "patch": patch})


@st.composite
def patches(draw, text):
    def hunk():
        header = draw(st.sampled_from(["", "@@\n", "@@ def f @@\n", "@@ a = 1\n", "@@ it's @@\n"]))
        old = draw(st.one_of(st.just([]), misremembered(text).map(lambda piece: piece.split("\n"))))
        return header + "".join(f"{draw(st.sampled_from([' ', '-', '-', '']))}{line}\n" for line in old) + "+added\n"

    others = [
        "*** Add File: n.txt\n+x\n+y\n",
        "*** Add File: g.txt\n+z\n",
        "*** Delete File: g.txt\n",
        "*** Move to: z\n",
    ]
    others += [
        "*** Move File: f.txt -> m.txt\n",
        "*** Move File: f.txt -> g.txt\n",
        "*** Move File: g.txt -> no/g.txt\n",
    ]
    update = "*** Update File: f.txt\n" + "".join(hunk() for _ in range(draw(st.integers(1, 2))))
    body = "".join(draw(st.lists(st.sampled_from([update] * 4 + others), min_size=1, max_size=3)))
    return draw(st.sampled_from(["{}", "*** Begin Patch\n{}*** End Patch", "text\n*** Begin Patch\n{}"])).format(body)
